- id: subscription-look-up
  task: "1.1"
  skill: history
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    A support agent runs this loop.

    ```python
    def support(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if reply.stop_reason == "end_turn":
                return text_of(reply)
            if reply.stop_reason != "tool_use":
                raise RuntimeError(reply.stop_reason)
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    Claude's first reply calls `get_subscription`, and the tool succeeds. What happens next?
  options:
    - text: The second request succeeds, as the API finds the call from the result's id.
      why: The API does not look calls up. The call has to be in the message just before its result.
    - text: The second request succeeds, as Claude infers the call from the result's content.
      why: Claude is never asked to. The pairing is checked before the model sees anything.
    - text: The second request succeeds, but Claude asks for the tool again, up to the limit.
      why: Repeated calls are a sign of results that never arrive. This request does not get as far as the model.
    - text: The second request is rejected, as its result matches no call in the history.
      correct: true
      why: The assistant turn was never appended, so the `tool_use_id` points at nothing and the API answers 400.
  explanation: >-
    Append Claude's whole reply before the results. Without it, the history holds an answer to a question that
    nobody asked.
  in_production: >-
    Check the stop reason before you append. A refused reply, or one cut off in the middle of a call, should stay
    out of the history.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: document-analyst
  task: "1.1"
  skill: history
  scope: guide
  difficulty: medium
  scenario: research-system
  stem: |
    A document-analysis agent gets a 400 on its second request.

    ```python
    def analyse(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if reply.stop_reason == "end_turn":
                return text_of(reply)
            if reply.stop_reason != "tool_use":
                raise RuntimeError(reply.stop_reason)
            said = text_of(reply) or "Working on it."
            messages.append({"role": "assistant", "content": said})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    What should the assistant message's `content` be, in place of `said`?
  options:
    - text: >-
        `reply.content`
      correct: true
      why: The list of blocks keeps each `tool_use` with its `id`, so the results have calls to match.
    - text: >-
        `str(reply.content)`
      why: That turns the blocks into one string. The ids appear in it as text, and no `tool_use` block remains.
    - text: >-
        `[said, *results]`
      why: Results belong in the user message, and the calls that they answer would still be missing.
    - text: >-
        `reply.content[0].text`
      why: This is again just prose, and it raises an error when the first block is a call.
  explanation: >-
    The assistant turn goes back whole. Keeping its text and losing its `tool_use` blocks leaves the results with
    nothing to pair with.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: reading-in-circles
  task: "1.1"
  skill: history
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A refactoring agent reads `models.py`, then `views.py`, then `models.py` again, and so on until it hits the
    limit. The API reports no errors.

    ```python
    def refactor(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if reply.stop_reason == "end_turn":
                return text_of(reply)
            if reply.stop_reason != "tool_use":
                raise RuntimeError(reply.stop_reason)
            results = run_calls(reply)  # a tool_result for each call
            messages = [
                messages[0],
                {"role": "assistant", "content": reply.content},
                {"role": "user", "content": results},
            ]
        raise RuntimeError("Round limit reached")
    ```

    What does Claude see in the third request?
  options:
    - text: The task, and the first call with its result
      why: >-
        `messages[0]` is just the task. The other two entries come from the latest round.
    - text: The task, and the second call with its result
      correct: true
      why: >-
        The list is rebuilt each round, so the first file has vanished. Claude reads it again, and loses the
        second.
    - text: The task, and both calls with their results
      why: That would need the list to grow. Here it is replaced, and the API remembers nothing by itself.
    - text: The task, both calls, and just the second result
      why: The first call is dropped together with its result. That is why the request is still valid.
  explanation: >-
    A request can be well formed and still starve Claude of what it has learned. Append to one list, so that each
    request holds every earlier round.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/working-with-messages
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/build-a-tool-using-agent

- id: tone-reminder
  task: "1.1"
  skill: history
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    After a release, a support agent fails on every tool round with a 400: `tool_use` ids were found without
    `tool_result` blocks immediately after. The rejected request ends like this.

    ```text
    assistant:
      tool_use     id: toolu_31
    user:
      text         "Keep a warm tone."
      tool_result  tool_use_id: toolu_31
    ```

    Which change makes the request valid?
  options:
    - text: Keep the message as it is, and append a placeholder `tool_result` for `toolu_31`.
      why: The result is there already. The text would still come first, and the call would now have two results.
    - text: Leave the reminder where it is, and send the result after it with the role `tool`.
      why: The Messages API has no `tool` role, and the reminder would still stand between the call and its result.
    - text: Move the reminder into the system prompt, so that the result comes first.
      correct: true
      why: The result then opens the user message, as it must, and a standing instruction sits where it belongs.
    - text: Send the reminder as its own user message, just ahead of the one with the result.
      why: Nothing may come between a call and its result, in the same message or in a separate one.
  explanation: >-
    The result is present, but it is not first. In the message after a call, every `tool_result` comes before any
    text.
  in_production: >-
    Text after the results is accepted too, but doing it every round invites empty replies, and it is rejected
    while a server tool call is pending.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/troubleshooting-tool-use

- id: ported-from-elsewhere
  task: "1.1"
  skill: history
  scope: guide
  difficulty: easy
  scenario: research-system
  stem: |
    A team is porting a research agent to the Messages API from another vendor's API. Claude has called
    `fetch_page`, and the page text is ready. How is it sent back?
  options:
    - text: As a `tool_result` block in a message whose role is `assistant`
      why: The assistant turn holds the call. What your application reports goes in the user turn.
    - text: As a `tool_result` block in a message whose role is `tool`
      why: Other APIs have a `tool` role. The Messages API rejects it.
    - text: In a `tool` message, as a plain string with a `tool_call_id`
      why: That is another vendor's format. The Messages API has neither the role nor the field.
    - text: In a `user` message, as a block whose type is `tool_result`
      correct: true
      why: Claude's API has no special role for tools. Results are blocks in the user turn that follows the call.
  explanation: >-
    `tool_use` blocks live in assistant messages, and `tool_result` blocks in user messages, even though no person
    wrote them.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: linter-round
  task: "1.1"
  skill: history
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A lint-fixing agent was tidied up by moving part of its loop into a helper. Its unit tests, which use a
    permissive mock, still pass.

    ```python
    def outcome(response, call):
        output = run_tool(call.name, call.input)
        return {"type": "tool_result",
                "tool_use_id": response.id, "content": output}

    def fix_lint(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if reply.stop_reason == "end_turn":
                return text_of(reply)
            if reply.stop_reason != "tool_use":
                raise RuntimeError(reply.stop_reason)
            messages.append({"role": "assistant", "content": reply.content})
            calls = [b for b in reply.content if b.type == "tool_use"]
            results = [outcome(reply, call) for call in calls]
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    Against the real API, which runs fail?
  options:
    - text: Those in which Claude makes one or more calls, and no others
      correct: true
      why: >-
        `response.id` identifies the message. A result needs `call.id`, so even a single call goes unanswered
        and the API returns a 400.
    - text: Those in which one reply holds several calls, and no others
      why: A shared id looks harmless with one call, but it is the message's id and matches no call at all.
    - text: Those in which text comes ahead of a call, and no others
      why: Text in the assistant turn is fine, and the comprehension skips it.
    - text: Those that last for two or more tool rounds, and no others
      why: The fault shows in the first round, as soon as its result is sent.
  explanation: >-
    A reply has an id (`msg_...`), and so does each call in it (`toolu_...`). `tool_use_id` takes the call's.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/build-a-tool-using-agent

- id: account-record
  task: "1.1"
  skill: history
  scope: beyond
  difficulty: medium
  scenario: customer-support
  stem: |
    `run_tool` returns a Python dict such as `{"plan": "pro", "seats": 12}`. This support loop gets a 400 on its
    second request.

    ```python
    def account_help(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if reply.stop_reason == "end_turn":
                return text_of(reply)
            if reply.stop_reason != "tool_use":
                raise RuntimeError(reply.stop_reason)
            messages.append({"role": "assistant", "content": reply.content})
            results = []
            for block in reply.content:
                if block.type == "tool_use":
                    record = run_tool(block.name, block.input)
                    results.append({"type": "tool_result",
                                    "tool_use_id": block.id,
                                    "content": record})
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    What should the result's `content` be?
  options:
    - text: >-
        `[record]`
      why: A list has to hold content blocks, each with a `type`. A plain record is not one.
    - text: >-
        `[{"type": "json", "json": record}]`
      why: The Messages API has no `json` block. Results take types such as `text`, `image` and `document`.
    - text: >-
        `{"type": "text", "text": str(record)}`
      why: This is a good block, but it is not in a list, so the content is still a bare object.
    - text: >-
        `json.dumps(record)`
      correct: true
      why: A string is valid content, and Claude reads JSON text without trouble.
  explanation: >-
    A call's `input` arrives as an object, but a result's `content` must be a string or a list of content blocks.
    Serialise structured data first.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/tool-runner

- id: sliding-window
  task: "1.1"
  skill: history
  scope: beyond
  difficulty: hard
  scenario: research-system
  stem: |
    To limit context, a research agent sends the opening question and at most nine other messages, the most recent
    ones. Short runs work. Once a run is long enough to be trimmed, the API returns a 400 about an unexpected
    `tool_use_id`. What should the trimming do instead?
  options:
    - text: Drop the oldest rounds whole, so that each assistant message goes with its results.
      correct: true
      why: >-
        Nine messages counted back from a result begin with a result whose call was cut. Dropping pairs keeps
        every id matched.
    - text: Remove messages from the front until the rest fit a token budget.
      why: A cut chosen by size can still fall between a call and its result.
    - text: Remove the old results and keep the assistant messages that asked for them.
      why: That leaves calls with no results, which the API rejects as well.
    - text: Remove the old assistant messages and keep the results that they led to.
      why: That orphans every old result, where the present code orphans one.
  explanation: >-
    A call and its result stand or fall together. To save space, drop both, summarise both, or keep the result
    block and shorten its content.
  in_production: >-
    On the newest models, changing what comes before a `thinking` block that you send back can itself draw a 400.
    Check the documentation for your model before you trim by hand.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/build-with-claude/context-windows

- id: customer-types-again
  task: "1.1"
  skill: history
  scope: guide
  difficulty: hard
  scenario: customer-support
  stem: |
    While a support agent's `lookup_order` call is still running, the customer adds, "It was a gift, by the way."
    The history ends with the assistant turn that holds the call. The look-up then finishes. What should be
    appended, so that Claude gets both in the next request and knows who said what?
  options:
    - text: >-
        One user message: the `tool_result`, with the remark added to its content
      why: >-
        The request is valid, but the remark now reads as output from the order system, and not as the customer's
        words.
    - text: >-
        One user message: the `tool_result`, and after it the remark as text
      correct: true
      why: >-
        The result directly follows its call and comes first in the message. The customer's words stay the
        customer's.
    - text: >-
        Two user messages: one with the remark, and then one with the `tool_result`
      why: No message may stand between a call and its result.
    - text: >-
        One user message: the remark as text, and after it the `tool_result`
      why: That is the order in which they happened, but text ahead of a result is rejected with a 400.
  explanation: >-
    The order of the history is set by the protocol, not by the clock. Hold new input until the results are ready,
    and place it after them.
  in_production: >-
    While a server tool call is pending, the message must hold results and nothing else. Keep the remark until
    that turn is over.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: scrubbing-paths
  task: "1.1"
  skill: history
  scope: beyond
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A coding agent uses a model that returns `thinking` blocks. Before it appends each reply, it rewrites absolute
    file paths in every block to relative ones, so that the saved logs are tidy. Some tool rounds now fail with a
    400 that points at a `thinking` block in the latest assistant message. What is the fix?
  options:
    - text: Rewrite the paths in the earlier turns too, so that the history is consistent.
      why: The block is checked against what the API issued, not against the other turns. It would still be altered.
    - text: Rewrite the paths as now, and remove the `signature` that no longer matches.
      why: The signature is a required part of the block, and the text would still have been altered.
    - text: Append the reply with its paths as they came, and rewrite a copy for the logs.
      correct: true
      why: Thinking blocks must go back exactly as received. What you log is your own affair.
    - text: Rewrite the paths as now, and retry the request when it gets this error.
      why: Just some rounds fail because just some thinking mentions a path. The same altered block fails every time.
  explanation: >-
    During a tool round, the assistant turn is not yours to edit. Send all of it back unchanged, thinking
    included.
  sources:
    - https://platform.claude.com/docs/en/api/errors
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/troubleshooting-tool-use

- id: follow-up-on-warranty
  task: "1.1"
  skill: history
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    A support chat saves just the customer's messages and the agent's final answers. In one turn the agent fetches
    an order and reports its delivery date. In the next, the customer asks about that order's warranty. The
    warranty was in the record fetched a moment ago, yet Claude fetches it all over again. Why?
  options:
    - text: The earlier result was sent without `cache_control`, so the API did not retain it.
      why: Caching lowers the cost of content that you resend. It is not a memory of content that you leave out.
    - text: The messages now being sent contain neither that call nor its result.
      correct: true
      why: Claude knows what is in the request and no more. The saved answer mentions just the delivery date.
    - text: A `tool_result` can be read in just the one reply that comes directly after it.
      why: A result has to follow its call directly, but it can inform any later reply while it stays in the history.
    - text: The API clears tool results from the context once a reply ends with `end_turn`.
      why: The API clears nothing by default. Results that you keep in the history remain readable in later turns.
  explanation: >-
    Tool results are how facts enter the conversation. If later turns should be able to use them, save the calls
    and results along with the visible text.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/working-with-messages
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: third-request
  task: "1.1"
  skill: history
  scope: guide
  difficulty: medium
  scenario: research-system
  stem: |
    A fact-checking agent on the Messages API has been through two tool rounds: a search, and then a page fetch.
    It is about to send its third request, with the full history in the usual form. Which two statements about
    that request's `messages` are true?
  options:
    - text: It opens with an entry that lists the definitions of the tools.
      why: Definitions go in the request's `tools` parameter, outside `messages`.
    - text: It has five entries, and the last has the role `user`.
      correct: true
      why: There is the question, and then an assistant turn and a user turn for each of the two rounds.
    - text: It still includes the search's `tool_result`, from round one.
      correct: true
      why: Earlier results stay, so that Claude can weigh the page against what the search found.
    - text: It holds both `tool_result` blocks together in its last entry.
      why: Results share a message when their calls shared a reply. These came from separate rounds.
    - text: It has three entries, and the last has the role `user`.
      why: That would be one round, or the results without the assistant turns that asked for them.
  explanation: >-
    After *n* tool rounds the list has 2*n* + 1 entries: the task, and a pair for each round.
  in_production: >-
    With message threads (beta), a continuing request holds just the newest message, and the server supplies the
    rest.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/build-with-claude/working-with-messages

- id: resumed-after-restart
  task: "1.1"
  skill: history
  scope: beyond
  difficulty: hard
  scenario: developer-productivity
  stem: |
    A coding agent saves its history after every message. The process is killed while `run_migration` is
    executing, so the saved history ends with that call, and nobody knows whether the migration completed. On
    restart, the developer types "carry on", and every request gets a 400. What is the soundest repair?
  options:
    - text: Ahead of "carry on", answer the call with an `is_error` result saying it was interrupted.
      correct: true
      why: >-
        The call is answered, and truthfully. Claude can inspect the database before it decides to run
        anything again.
    - text: Delete the assistant turn that holds the call, and send "carry on" in its place.
      why: The request becomes valid, but Claude loses any sign that a migration may be half applied.
    - text: Add an `is_error` result for the call, saying that it was interrupted, after "carry on".
      why: The content is right but the place is wrong. Text ahead of the result still gets a 400.
    - text: Ahead of "carry on", add an empty result for the call to make the ids pair up.
      why: The request becomes valid, but an unflagged empty result reads as a quiet success that nobody has verified.
  explanation: >-
    An interruption leaves a call open, and the history stays invalid until it is closed. Close it with what you
    really know.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use

- id: rising-input-tokens
  task: "1.1"
  skill: history
  scope: guide
  difficulty: easy
  scenario: research-system
  stem: |
    A research agent's tools each return about 2,000 tokens. The team expected the requests of a run to be about
    equal in size, and finds this.

    ```text
    request  input_tokens
    1        1,400
    2        3,500
    3        5,600
    4        7,700
    ```

    What does the pattern show?
  options:
    - text: >-
        A fault: each round's result is being appended to the history twice over.
      why: Then each step would be about 4,000 tokens. These steps match one copy of each result.
    - text: >-
        A fault: old results are being resent, although the API has kept them from before.
      why: The API keeps nothing. A result that is not resent is one that Claude can no longer see.
    - text: >-
        Normal behaviour: the field is a running total of the run's requests so far.
      why: >-
        `usage` describes one request. The run's total is the sum of this column.
    - text: >-
        Normal behaviour: each request carries the earlier rounds as well as the new one.
      correct: true
      why: Every round adds a call and a result of about 2,100 tokens, and all of them are sent again.
  explanation: >-
    History accumulates, so input grows with each round. Prompt caching and smaller tool outputs reduce the cost,
    without taking away what Claude needs.
  in_production: Message threads (beta) shrink what you upload, but the model still reads the whole conversation.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/working-with-messages
    - https://platform.claude.com/docs/en/build-with-claude/context-windows

- id: threaded-tool-round
  task: "1.1"
  skill: history
  scope: beyond
  difficulty: hard
  scenario: developer-productivity
  stem: |
    A long-running coding agent adopts message threads (beta). Its first request created a thread, and the reply
    called `run_tests`. The next request continues the thread and names that reply as `previous_message_id`. What
    belongs in its `messages`?
  options:
    - text: Nothing, as the `tool_result` goes in the request's `thread` field
      why: That field says which thread to continue. Results still travel in a user message.
    - text: The task, the assistant turn and the user message with the `tool_result`
      why: That is the ordinary, unthreaded request, and what you would send to create a thread afresh.
    - text: A user message with the `tool_result` for `run_tests`, and no earlier turns
      correct: true
      why: The thread already holds the task and Claude's reply, so a continuing request sends just what is new.
    - text: The assistant turn, and then the user message with the `tool_result`
      why: Claude's reply is in the thread already. It is the message that `previous_message_id` names.
  explanation: >-
    Threads are the exception to "resend everything". The call and its result must still pair up, but the call is
    on the server. Keep your own copy of the history, because a thread can lapse.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/message-threads
