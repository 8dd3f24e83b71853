- id: invoice-request
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: easy
  scenario: customer-support
  stem: |
    A support agent runs this loop.

    ```python
    def handle(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if text_of(reply):
                return text_of(reply)
            messages.append({"role": "assistant", "content": reply.content})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    Claude's first reply holds the text "One moment while I find your invoice" and a call to `get_invoice`. What
    happens?
  options:
    - text: The customer gets the "One moment" line, and the invoice is not fetched.
      correct: true
      why: The reply has text, so the function returns before it reaches the call.
    - text: The invoice is not fetched, and the API rejects the unanswered call with a 400.
      why: A 400 needs a further request. This loop sends none, so the failure is silent.
    - text: The invoice is fetched, and the customer gets the details without that line.
      why: That is what a loop driven by `stop_reason` would do. This one leaves at the first text it sees.
    - text: The customer gets the "One moment" line, and then the invoice details.
      why: >-
        `return` ends the run. No later code fetches the invoice or asks Claude again.
  explanation: >-
    One reply can hold both text and calls, so the presence of text says nothing about whether Claude has
    finished. Continue on `tool_use` and finish on `end_turn`.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: closing-marker
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: easy
  scenario: research-system
  stem: |
    A research agent is told to close its report with the line `END OF REPORT`, and the loop exits when a reply
    contains it. About one run in ten goes wrong: Claude omits the line, or quotes it while outlining a plan.
    Which exit test should replace it?
  options:
    - text: The reply's last text block ends with the line, ignoring case.
      why: A tighter match deals with most quotations, but does nothing for the runs in which the line is omitted.
    - text: The reply's text is JSON in which a `finished` field is true.
      why: >-
        A flag inside the text is still something Claude must remember to write, and it duplicates a signal
        that the API already gives.
    - text: The reply's `stop_reason` is `stop_sequence`, with the line registered as one.
      why: >-
        This still depends on Claude writing the line at the right moment. A quotation of it would now cut the
        reply short.
    - text: >-
        The reply has `stop_reason: "end_turn"`, whatever its text says.
      correct: true
      why: The API sets this field on every reply, whatever words Claude chose.
  explanation: >-
    Any marker in the prose is a second, weaker copy of a signal that you already have. `stop_reason` is part of
    the protocol; wording is not.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: bug-fixer
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A bug-fixing agent runs this loop.

    ```python
    def fix_bug(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if "tests pass" in text_of(reply).lower():
                return "fixed"
            if reply.stop_reason != "tool_use":
                return "not fixed"
            messages.append({"role": "assistant", "content": reply.content})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    Which two replies does it misread?
  options:
    - text: >-
        "The suite is green so far; one more run", with a call to `run_tests`
      why: The phrase is absent and the stop reason is `tool_use`, so the loop rightly carries on.
    - text: >-
        "Patched, and all of the Tests Pass now", with no call
      why: The text is lower-cased before the match, so this success is reported as one.
    - text: >-
        "I could not find what causes the failure", with no call
      why: Claude finished without a fix, and the loop says so.
    - text: >-
        "Now to see whether the tests pass", with a call to `run_tests`
      correct: true
      why: The phrase matches, so the loop reports a fix and never runs the tests.
    - text: >-
        "Patched, and the whole suite is green", with no call
      correct: true
      why: Claude finished and succeeded, but in other words, so the loop reports "not fixed".
  explanation: >-
    Matching on wording fails in both directions: the phrase turns up before the work is done, and finished work
    is described without it. Let `stop_reason` end the loop, and learn whether the tests pass by running them.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: which-of-two-orders
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    A customer writes, "Cancel my order." The agent looks up the account and replies, "You have two open orders.
    Which one should I cancel?" with `stop_reason: "end_turn"`. Nothing has been cancelled. What should the
    application do?
  options:
    - text: Leave the loop, show the text, and start a fresh message list with the customer's answer.
      why: >-
        "The second one" means nothing without the question and the look-up that came before it.
    - text: Stay in the loop, show the text, and send the customer's answer as a `tool_result`.
      why: A `tool_result` must answer a `tool_use` block. This question was plain text.
    - text: Leave the loop, show the text, and loop again once the customer's answer is appended.
      correct: true
      why: >-
        `end_turn` hands the conversation back. The customer's answer becomes the next user message, on the
        same history.
    - text: Stay in the loop, and append "Please continue" to get the cancellation done.
      why: Claude lacks a fact that only the customer has. Pushing it on invites a guess about which order to cancel.
  explanation: >-
    `end_turn` means that Claude has finished its turn, which may be a question. The agentic loop ends there, and
    the conversation goes on.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://www.anthropic.com/engineering/building-effective-agents

- id: signals-in-design-review
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: easy
  scenario: research-system
  stem: |
    A design review lists six signals that a research subagent's loop could use to decide whether to go round
    again. Which two can be relied on?
  options:
    - text: >-
        `stop_reason` is equal to `tool_use`, so carry on
      correct: true
      why: Claude is waiting for results, whatever text came with the calls.
    - text: >-
        `content` includes a `text` block, so finish
      why: Claude often explains what it is about to do in the same reply as a call.
    - text: >-
        `stop_reason` is `tool_use` for a fifth time, so finish
      why: A count says nothing about the task. A cap is a backstop, and reaching it is a failure, not a finish.
    - text: >-
        `stop_reason` is equal to `end_turn`, so finish
      correct: true
      why: This is the API's own statement that Claude completed its turn.
    - text: >-
        `stop_reason` is `tool_use` but the text says "done", so finish
      why: Claude can call one step done while it asks for the next. It is still waiting for a result.
    - text: >-
        `content` does not open with a call, so finish
      why: A sentence of text often comes ahead of the calls, so this ends runs that are still going.
  explanation: >-
    For this task statement the rule has two halves: continue on `tool_use`, and stop on `end_turn`.
  in_production: >-
    There are other stop reasons, and a real loop needs a branch for them. `max_tokens`, `pause_turn` and
    `refusal` all end a reply with the task unfinished.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: reviewer-objects
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: hard
  scenario: developer-productivity
  stem: |
    A reviewer objects that this loop "parses natural language to decide when to stop".

    ```python
    def migrate(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(30):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            text = text_of(reply)
            finished = "done" in text.lower()
            print("[ok]" if finished else "[..]", text)
            if reply.stop_reason == "end_turn":
                return text
            if reply.stop_reason != "tool_use":
                raise RuntimeError(reply.stop_reason)
            messages.append({"role": "assistant", "content": reply.content})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    A reply says "Step one is done" and also calls `edit_file`. What does the loop do?
  options:
    - text: It prints `[ok]` and raises, as the text and the stop reason disagree.
      why: Nothing compares the two. The error is for stop reasons other than `end_turn` and `tool_use`.
    - text: It prints `[ok]`, runs the edit and sends another request.
      correct: true
      why: The word selects a label and nothing else. Control flow depends on `stop_reason`, which is `tool_use` here.
    - text: It prints `[ok]`, runs the edit and then returns the text.
      why: After the edit, the loop goes round and sends the result. It returns only when a later reply ends the turn.
    - text: It prints `[ok]` and returns the text without running the edit.
      why: >-
        `finished` is never used in an exit test. The return is guarded by `end_turn`.
  explanation: >-
    The anti-pattern is letting wording decide whether another request is sent. Reading the text for display is
    harmless to the loop, although this label can mislead.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: six-languages
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    A support agent's loop ends when the reply matches a list of English sign-offs such as "anything else". The
    product is launching in six more languages, and in trials the loop misses the end of most non-English runs.
    Which change is the most dependable?
  options:
    - text: Branch on the reason that the API gives for stopping, with no list at all.
      correct: true
      why: >-
        `stop_reason` has the same values in every language and costs nothing extra.
    - text: Have Claude close with a language-neutral token, and match on that token.
      why: Claude may omit the token or write it early. It is still control by prose.
    - text: Keep the list, and translate each reply into English before it is matched.
      why: Even in English, sign-offs vary and can appear beside a tool call. Translation adds more variation.
    - text: Have a small model read each reply and judge whether the agent has finished.
      why: This adds cost, delay and a new source of error, to estimate something that the response states outright.
  explanation: >-
    Better text matching treats the symptom. The cause is that the loop infers from prose what `stop_reason`
    already tells it.
  in_production: >-
    Branch on more than two values. `max_tokens`, `refusal` and `pause_turn` also end a reply, and none of them
    means that the task is done.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: concluding-remarks
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: medium
  scenario: research-system
  stem: |
    A synthesis agent receives this reply.

    ```json
    {
      "stop_reason": "tool_use",
      "content": [
        {"type": "text",
         "text": "My final summary is: ..."},
        {"type": "tool_use", "id": "toolu_07",
         "name": "check_citations",
         "input": {"draft_id": "d-12"}}
      ]
    }
    ```

    What should the loop do?
  options:
    - text: Discard the reply for its conflicting text and call, and ask again.
      why: Text together with a call is an ordinary reply. There is nothing to retry.
    - text: Run the check, log its result, and deliver the summary as final.
      why: The tool would run, but Claude would never learn of a bad citation, so it could not correct one.
    - text: Run the check, send its result, and see what Claude does with it.
      correct: true
      why: The turn is not over. Claude may revise the summary once it has read the result.
    - text: Skip the check and deliver the summary, as Claude has called it final.
      why: That trusts the wording over `stop_reason` and drops a call that Claude asked for.
  explanation: However final the prose sounds, `tool_use` means that Claude is waiting for a result.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: readme-assistant
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: hard
  scenario: developer-productivity
  stem: |
    A documentation assistant runs this loop.

    ```python
    def document(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            text = text_of(reply)
            if reply.stop_reason == "end_turn" and "let me" not in text.lower():
                return text
            messages.append({"role": "assistant", "content": reply.content})
            if reply.stop_reason == "tool_use":
                results = run_calls(reply)  # a tool_result for each call
                messages.append({"role": "user", "content": results})
            else:
                messages.append({"role": "user", "content": "Go on."})
        raise RuntimeError("Round limit reached")
    ```

    Which reply is handled wrongly?
  options:
    - text: >-
        "Let me read the module first", with a call and `tool_use`
      why: The exit test fails on the stop reason, so the call runs and its result goes back, as it should.
    - text: >-
        "The README is accurate, so I made no changes", with `end_turn`
      why: The turn has ended and the phrase is absent, so the answer is returned.
    - text: >-
        "The README is updated and I am done", with a call and `tool_use`
      why: The words sound final, but the loop follows `tool_use` and runs the call, which is right.
    - text: >-
        "The README is updated. Let me know what you think", with `end_turn`
      correct: true
      why: Claude has finished, but the phrase vetoes the exit. The answer is withheld and Claude is told to go on.
  explanation: >-
    Adding a wording test on top of `stop_reason` brings back the same weakness. Here it keeps a finished run
    going, which costs requests and invites unrequested work.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: refund-and-address
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    To save a request, a support loop exits as soon as `process_refund` has run, and shows a fixed confirmation. A
    customer asks for a refund and a change of address in one message. The refund goes through, but the address is
    never changed. What is the right fix?
  options:
    - text: Send the refund's result back like any other, and let Claude's `end_turn` be the exit.
      correct: true
      why: Claude can then see that one part is settled and go on to the other.
    - text: Add `update_address` to the set of tools after which the loop exits with a confirmation.
      why: The loop would still leave after whichever ran first, with the other request unmet.
    - text: Tell Claude in the system prompt to leave `process_refund` until its other calls are made.
      why: This leans on a prompt to protect a faulty exit, and Claude still never learns whether the refund worked.
    - text: Keep going until both `process_refund` and `update_address` have run, and then exit.
      why: That fits this one message. A customer who wants just a refund would never meet the condition.
  explanation: >-
    That a certain business tool has run does not show that the task is over. Claude knows what remains to be
    done, and says that it has finished with `end_turn`.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/build-a-tool-using-agent

- id: long-means-final
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: medium
  scenario: research-system
  stem: |
    A report writer's loop assumes that a long reply is the report.

    ```python
    def write_report(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if len(text_of(reply)) > 300:
                return text_of(reply)
            messages.append({"role": "assistant", "content": reply.content})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    Its tests all pass. Which two scripted replies would expose the flaw?
  options:
    - text: A 900-character report on the studies found, with no call
      why: Length and stop reason happen to agree, so the loop returns the right thing.
    - text: A 900-character research plan together with a search call
      correct: true
      why: It is long, so the plan is returned as the report and the search never runs.
    - text: Two search calls in one reply, with no text at all
      why: The length is zero, so both calls run and are answered together, as they should be.
    - text: A 60-character finding that no studies exist, with no call
      correct: true
      why: It is short, so the loop carries on past `end_turn` and sends a user message with no results in it.
    - text: A 60-character note on the next step together with a search call
      why: It is short and Claude wants a tool, so continuing happens to be right.
  explanation: >-
    A test exposes a false stop signal when that signal and `stop_reason` disagree: here, a long reply that is
    unfinished and a short one that is finished.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: build-still-red
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: hard
  scenario: developer-productivity
  stem: |
    A coding agent ends its turn saying that the build is repaired. The harness then runs the build itself, and
    one test still fails. The team wants the agent to have another go, at most twice. How should the harness
    continue?
  options:
    - text: Append the reply with nothing after it, and re-enter the loop for Claude to carry on.
      why: Claude would learn nothing about the failure, and it has already decided that it is finished.
    - text: Append the reply, then a user message with the failure output, and re-enter the loop.
      correct: true
      why: >-
        The turn is over, so new information arrives as a new user turn. Claude keeps its context and gains
        real evidence.
    - text: Append the reply and an `is_error` result with the failure output, and re-enter the loop.
      why: The harness ran this build on its own account. There is no open `tool_use` for a result to answer.
    - text: Put the failure output in place of the reply, as an assistant message, and re-enter the loop.
      why: That puts the harness's words in Claude's mouth, and leaves no user turn for it to respond to.
  explanation: >-
    `end_turn` tells you that Claude has stopped, not that it is right. Checking the outcome in code and starting
    a bounded new turn is sound, and is not a case of stopping on text.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://platform.claude.com/docs/en/build-with-claude/working-with-messages

- id: first-block-test
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    This support loop sometimes returns before any tool has run, on requests that plainly need one.

    ```python
    def resolve(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if reply.content[0].type != "tool_use":
                return text_of(reply)
            messages.append({"role": "assistant", "content": reply.content})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    Which condition should the `if` have, so that tool rounds continue and a finished answer is returned?
  options:
    - text: >-
        `reply.stop_reason is not None`
      why: Every complete reply has a stop reason, `tool_use` included, so the loop would always leave at once.
    - text: >-
        `reply.stop_reason != "tool_use"`
      correct: true
      why: This reads the reply's own statement of why it stopped, wherever the calls sit among the blocks.
    - text: >-
        `reply.stop_reason != "tool_calls"`
      why: That value belongs to another vendor's API. Claude never sends it, so the test is always true.
    - text: >-
        `reply.content[0].type == "text"`
      why: This is the same fault restated. A sentence of text ahead of a call still ends the run.
  explanation: >-
    Claude often puts a sentence ahead of its calls, so the first block does not tell you what kind of reply this
    is.
  in_production: >-
    Leaving on anything but `tool_use` also lets truncated and refused replies out as if they were answers. Return
    on `end_turn`, and handle the rest separately.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: live-progress-feed
  task: "1.1"
  skill: stop-rule
  scope: beyond
  difficulty: medium
  scenario: research-system
  stem: |
    A research dashboard streams each reply and reads the raw events. Its loop must decide whether to run tools or
    to finish. Which event carries the `stop_reason` value that it needs?
  options:
    - text: >-
        `message_start`
      why: The message in this event has the field, but it is still null.
    - text: >-
        `message_stop`
      why: It marks the end of the stream and has no stop reason in it.
    - text: >-
        `message_delta`
      correct: true
      why: This event comes after the content blocks and is the one that supplies the stop reason.
    - text: >-
        `content_block_stop`
      why: It closes one block. More blocks may follow, and it says nothing about the reply as a whole.
  explanation: >-
    Streaming changes how a reply arrives, and leaves the stop rule as it was. Read the reason from
    `message_delta`, or let the SDK's stream helper assemble the final message.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/build-with-claude/streaming

- id: no-calls-left
  task: "1.1"
  skill: stop-rule
  scope: beyond
  difficulty: hard
  scenario: developer-productivity
  stem: |
    This assistant has client tools and the `web_search` server tool. Its author says that "no calls" and
    "finished" are the same thing.

    ```python
    def investigate(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if not any(b.type == "tool_use" for b in reply.content):
                return text_of(reply)
            messages.append({"role": "assistant", "content": reply.content})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    Which two replies does it return as the answer, although Claude had not finished?
  options:
    - text: >-
        `max_tokens`, with text and a cut-off `tool_use` block
      why: >-
        This is mishandled in another way: it has a call, so the loop runs it instead of returning.
    - text: >-
        `tool_use`, with text ahead of a `tool_use` block
      why: The test looks at every block, so it finds the call and the loop carries on.
    - text: >-
        `end_turn`, with a `server_tool_use` block, its result and text
      why: >-
        This is returned, and rightly: the search ran on the server and Claude finished.
    - text: >-
        `max_tokens`, with a text block and nothing else
      correct: true
      why: There is no call, so half an answer is returned as though it were whole.
    - text: >-
        `pause_turn`, with text and a `server_tool_use` block
      correct: true
      why: A server call is not a `tool_use` block, so the paused turn is returned instead of being sent back.
  explanation: >-
    Looking for calls agrees with `stop_reason` on ordinary replies. It parts company on paused, truncated and
    refused ones, which is why the field is the better test.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/server-tools

- id: first-day-of-logs
  task: "1.1"
  skill: stop-rule
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    A support team logs `stop_reason` for every reply. Each run below handled one customer message. No reply was
    empty, and the application adds no checks or follow-up prompts of its own. Which two runs point to a faulty
    stop rule?
  options:
    - text: >-
        `tool_use`, `end_turn`, `end_turn`; the answer was sent
      correct: true
      why: The loop asked again after Claude had finished, so `end_turn` is not what ends it.
    - text: >-
        `tool_use` 25 times; the cap raised an alert and no answer was sent
      why: >-
        The run needs looking into, but the loop behaved well: its backstop fired and claimed no success.
    - text: >-
        `tool_use`, `tool_use`; the answer was sent
      correct: true
      why: The loop left while Claude was still waiting for a result, so something other than `stop_reason` ended it.
    - text: >-
        `tool_use`, `tool_use`, `tool_use`, `end_turn`; the answer was sent
      why: Three tool rounds and an answer are ordinary.
    - text: >-
        `end_turn`; the answer was sent
      why: Claude needed no tool. That is a complete run.
  explanation: >-
    Logging the stop reason is the quickest check of a loop. With your own tools, a healthy run is any number of
    `tool_use` replies and then a single `end_turn`.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
