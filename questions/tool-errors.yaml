- id: mistyped-order-number
  task: "1.1"
  skill: tool-errors
  scope: guide
  difficulty: easy
  scenario: customer-support
  stem: |
    A customer mistypes an order number. `lookup_order` raises `OrderNotFound`, the exception escapes the loop,
    and the chat shows "Something went wrong". The team wants the agent to recover within the conversation. What
    should the loop do with the exception?
  options:
    - text: Send its message as the text of a new user message, and continue.
      why: The call would have no `tool_result`, so the request is rejected.
    - text: Send its message in a `tool_result` with `is_error` set, and continue.
      correct: true
      why: >-
        Claude learns what went wrong, and can ask the customer to check the number or look the order up
        another way.
    - text: Log its message, remove the failed call from the history, and continue.
      why: Claude would face the same conversation as before, and very likely make the same call.
    - text: Log its message, and run the call again with backoff until it succeeds.
      why: Retrying suits a passing fault. A wrong number is wrong every time.
  explanation: A failed tool is information for Claude, not the end of the run. Report it as the result of that call.
  in_production: >-
    The current API also takes `status: "failed"` on a result, with the same meaning. Use one or the other, not
    both.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/build-a-tool-using-agent

- id: build-assistant
  task: "1.1"
  skill: tool-errors
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A build assistant runs this loop.

    ```python
    def build_helper(task):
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
                    try:
                        output = run_tool(block.name, block.input)
                    except Exception as error:
                        output = str(error)
                    results.append({"type": "tool_result",
                                    "tool_use_id": block.id,
                                    "content": output})
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    `read_file` raises `KeyError("settings.toml")`. What reaches Claude?
  options:
    - text: The exception's text, in a result that the SDK has marked as an error
      why: The SDK sends the dict as you built it. It does not know that an exception was caught.
    - text: The exception's type and traceback, in a result with no error mark
      why: >-
        `str(error)` gives the message alone, which for a `KeyError` is just the key.
    - text: Nothing, as the API rejects a failed result that lacks `is_error`
      why: The flag is optional, and the API cannot tell that the tool failed. The request is accepted.
    - text: The exception's text, in a result that looks like a successful read
      correct: true
      why: >-
        Nothing sets `is_error`, so Claude is left to guess whether `'settings.toml'` is an error or the
        file's contents.
  explanation: >-
    Catching the exception is half of the job. Set `is_error: true` as well, and word the message so that it makes
    sense by itself.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/build-a-tool-using-agent

- id: no-studies-found
  task: "1.1"
  skill: tool-errors
  scope: guide
  difficulty: medium
  scenario: research-system
  stem: |
    When the journal database times out, a research agent's search wrapper returns an empty list. A finished
    report now claims that no studies exist on a well-studied subject. The agent has other sources that it could
    have tried. What should the wrapper produce on a timeout?
  options:
    - text: An empty list, with a warning written to the operations log
      why: Operators would know, but Claude does not read the log. It would draw the same false conclusion.
    - text: An exception that ends the run before a report can be written
      why: That prevents the false claim, but throws away the whole run over one source when others would serve.
    - text: A result marked `is_error`, saying that no studies could be found
      why: The flag is right, but the message repeats the false claim and hides a cause that might pass.
    - text: A message that the database timed out, in a result with `is_error` set
      correct: true
      why: Claude can then tell "could not look" from "looked and found nothing", and retry or report the gap.
  explanation: >-
    Claude reasons from what the results say. A failure dressed as an empty success becomes a false fact in the
    answer.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://www.anthropic.com/engineering/multi-agent-research-system

- id: wording-a-failure
  task: "1.1"
  skill: tool-errors
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    Claude calls `book_collection` with the date `03/04`, and the courier's API rejects it because it expects ISO
    dates. The loop will send a result with `is_error: true`. Which content gives Claude the best chance of
    recovering by itself?
  options:
    - text: >-
        "The date '03/04' could not be read. The courier takes YYYY-MM-DD."
      correct: true
      why: It names the bad value and the form that would work, so the next call can be right.
    - text: >-
        "book_collection failed for date '03/04'. No booking was made."
      why: It is accurate, but Claude cannot tell a bad format from a day that is fully booked.
    - text: >-
        "CourierError 422 in client.py, line 88, in _validate_fields"
      why: That helps someone who has the source. It does not say which field was wrong or what is expected.
    - text: >-
        "The booking could not be completed. Please try again shortly."
      why: This suggests a passing fault, so Claude is likely to repeat the same call.
  explanation: An error result is the only evidence Claude has. Say what was wrong and what would work instead.
  in_production: A clear message makes a corrected call likely, not certain, so keep a cap on the loop.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://www.anthropic.com/engineering/writing-tools-for-agents

- id: after-a-rename
  task: "1.1"
  skill: tool-errors
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A developer assistant looks up its tools in `HANDLERS`. After a rename, `TOOLS` still offers `run_linter`, but
    `HANDLERS` has no such key.

    ```python
    def dev_agent(task):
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
                    handler = HANDLERS[block.name]
                    result = {"type": "tool_result", "tool_use_id": block.id}
                    try:
                        result["content"] = handler(**block.input)
                    except Exception as error:
                        result.update(content=repr(error), is_error=True)
                    results.append(result)
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    What happens when Claude calls `run_linter`?
  options:
    - text: The call is skipped, and the next request is rejected with a 400.
      why: Nothing skips the call. The exception leaves the function, and no further request is sent.
    - text: The run ends with a `KeyError`, and Claude is told nothing.
      correct: true
      why: The look-up is outside the `try`, so its exception escapes before any result is built.
    - text: Claude gets an `is_error` result that quotes the `KeyError`.
      why: It would if the look-up were inside the `try`. As written, just the handler's own failures are caught.
    - text: The API refuses the first request, as a tool has no handler.
      why: The API sees definitions, and knows nothing of your handlers.
  explanation: >-
    A name that you cannot dispatch is one more way for a call to fail. Answer it with an `is_error` result, so
    that Claude can choose another tool.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/tool-runner

- id: skip-the-bad-link
  task: "1.1"
  skill: tool-errors
  scope: guide
  difficulty: medium
  scenario: research-system
  stem: |
    A source-gathering agent is meant to shrug off dead links.

    ```python
    def gather(task):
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
                    try:
                        page = run_tool(block.name, block.input)
                    except Exception:
                        continue
                    results.append({"type": "tool_result",
                                    "tool_use_id": block.id,
                                    "content": page})
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    Claude asks for three pages in one reply, and the second fetch raises. What is the outcome?
  options:
    - text: One result is sent, and the API rejects the request.
      why: >-
        `continue` moves on to the third block, so that page is fetched and its result is sent.
    - text: Three results are sent, and the second one has no content.
      why: The `append` is skipped for the failed call, so no block is made for it.
    - text: Two results are sent, and the API rejects the request.
      correct: true
      why: >-
        `continue` skips the result along with the failure, which leaves the second call unanswered.
    - text: Two results are sent, and Claude works from those pages.
      why: That was the intention, but a request that answers two of three calls never reaches Claude.
  explanation: >-
    Swallowing an exception turns a small failure into a 400. The `except` branch has to produce a result too,
    with `is_error: true`.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/troubleshooting-tool-use

- id: missing-reason-code
  task: "1.1"
  skill: tool-errors
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    Claude calls `create_return` without the required `reason`. The loop answers with `is_error: true` and the
    text "reason is required: damaged, wrong_item or unwanted". Which two things might properly happen next?
  options:
    - text: The SDK raises an exception for the flagged result, for the loop to catch.
      why: >-
        `is_error` is content for Claude to read. The request that carries it succeeds.
    - text: The API runs `create_return` again, once Claude has supplied a reason.
      why: The API never runs a client tool. Any retry comes to your code as a new call.
    - text: Claude calls `create_return` again, with a reason and under a new `id`.
      correct: true
      why: >-
        If the conversation shows the reason, Claude can correct its input. The retry is a new call that needs
        its own result.
    - text: Claude asks the customer for the reason, and the reply has `end_turn`.
      correct: true
      why: If it does not know the reason, asking is the right recovery, and the loop ends normally.
    - text: Claude apologises to the customer, and the reply has the stop reason `error`.
      why: There is no such stop reason. An apology would end with `end_turn` like any other answer.
  explanation: >-
    An error result changes nothing about the loop. Claude may retry, ask or explain, and `stop_reason` tells you
    which, as usual.
  in_production: >-
    A corrected call is likely, not guaranteed. `strict: true` on the tool keeps required arguments from being
    left out, but does not make their values right.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/build-a-tool-using-agent

- id: overloaded-mid-run
  task: "1.1"
  skill: tool-errors
  scope: beyond
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A coding agent has run `create_branch` successfully and appended the result. The request that carries it fails
    with HTTP 529, and the SDK's own retries are used up. What should the application do?
  options:
    - text: Mark the result `is_error`, and send the messages again.
      why: The tool worked. Claude would be told, falsely, that there is no branch.
    - text: Append the 529 as a user message, so that Claude can adapt.
      why: Claude cannot do anything about the API's load, and the note would just clutter its context.
    - text: Back off, then retry the request unchanged, since its result is still good.
      correct: true
      why: >-
        The request was not served and the history is still valid. The branch exists, and its result is
        already in the list.
    - text: Run `create_branch` again, and send the fresh result.
      why: The failure was in reaching Claude. Repeating a tool that has side effects makes a new problem.
  explanation: >-
    Keep two kinds of failure apart. A tool's failure goes to Claude as a result. A failed API request is yours to
    retry, without running the tools again.
  sources:
    - https://platform.claude.com/docs/en/api/errors
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: sorting-outcomes
  task: "1.1"
  skill: tool-errors
  scope: guide
  difficulty: medium
  scenario: research-system
  stem: |
    You are writing the wrapper for a research agent's `search_patents` tool. Which two outcomes should it report
    with `is_error: true`?
  options:
    - text: The service had 900 hits, and the wrapper passed on just the first 50.
      why: The search worked. Say in an ordinary result that the list was cut short, and how to narrow it.
    - text: The patent service turned the query away because of a rate limit.
      correct: true
      why: The search did not happen. Claude should know that, and when it can try again.
    - text: The first connection dropped, and the wrapper's own retry got the hits.
      why: The call succeeded in the end, so Claude should simply get the hits.
    - text: The query ran, and it matched no patents in the date range.
      why: That is a true answer. Flagging it suggests that the search broke, and invites pointless retries.
    - text: The date range that Claude supplied could not be parsed.
      correct: true
      why: The call was invalid. A flagged result that explains why lets Claude correct it.
  explanation: >-
    `is_error` says that the tool could not do what was asked. It says nothing about whether the answer was the
    one hoped for.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://www.anthropic.com/engineering/writing-tools-for-agents

- id: uncorrected-input
  task: "1.1"
  skill: tool-errors
  scope: guide
  difficulty: hard
  scenario: customer-support
  stem: |
    A support team wonders why Claude never corrects a bad input, although its tools give clear error messages.

    ```python
    def serve(task):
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
            results = run_calls(reply)  # sets is_error on a failed call
            messages.append({"role": "user", "content": results})
            if any(result.get("is_error") for result in results):
                return "Sorry, I could not complete that."
        raise RuntimeError("Round limit reached")
    ```

    What is the reason?
  options:
    - text: The error result makes the API end the turn, so no correction can follow.
      why: The flag does not end a turn. Once it is sent, Claude is free to call the tool again.
    - text: The error result reaches Claude, but the reply to it is thrown away.
      why: There is no such reply. `messages.append` sends nothing.
    - text: The error result is sent in the user role, so Claude takes it for the customer's.
      why: The user role is the right place for results, failed ones included.
    - text: The error result is added to the list, but no request ever carries it.
      correct: true
      why: >-
        Appending changes a local list. The function returns before the next request, so Claude never sees the
        message.
  explanation: >-
    Recovery takes another trip round the loop. Send the error, and leave it to `stop_reason` and the cap to end
    the run.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/build-a-tool-using-agent

- id: flaky-package-index
  task: "1.1"
  skill: tool-errors
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A dependency-audit agent's `query_registry` tool sometimes drops its connection, so the application tries each
    call up to three times. For one call, two attempts fail and the third succeeds. What should go into the next
    user message for that call?
  options:
    - text: The third attempt's output alone, as one result under the call's id
      correct: true
      why: Claude made one call and gets one result. Retries that you absorbed are a detail of how it was executed.
    - text: One result with the output, after a text block that notes both failures
      why: Text ahead of a result gets the request rejected, and Claude has no need of the note.
    - text: One result with `is_error`, listing the outcome of each attempt
      why: The call succeeded in the end. The flag would make Claude distrust good data.
    - text: Three results under the call's id, two of them with `is_error`
      why: A call takes a single result. Several under one id are rejected.
  explanation: Retry passing faults in code, where it is cheap, and report the final outcome once.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
