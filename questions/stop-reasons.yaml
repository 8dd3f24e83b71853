- id: half-written-file
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A scaffolding agent's reply has `stop_reason: "max_tokens"`. Its last block is a `tool_use` for `write_file`,
    whose input has a `path` but no `contents`. What should the loop do?
  options:
    - text: Leave the reply out of the history, and repeat the request with a higher limit.
      correct: true
      why: The call was cut off and cannot be completed in place. With more room, Claude can write it whole.
    - text: Run the call with empty `contents`, and let Claude fill in the file in the next round.
      why: That acts on an instruction which Claude never finished, and could blank an existing file.
    - text: Append the reply to the history, and ask Claude to continue from where it stopped.
      why: That works for prose. A call cannot be continued, and this one would be left without a result.
    - text: Append the reply to the history, and send it back as it is for Claude to resume.
      why: That is the handling for `pause_turn`. Here it would leave a call without a result.
  explanation: >-
    A `tool_use` block is complete when the stop reason is `tool_use`. Under `max_tokens` it may be cut off, so
    retry with a higher limit.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: report-stops-mid-sentence
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: hard
  scenario: research-system
  stem: |
    A report writer on Claude Sonnet 4.6 returns several pages of text that break off mid-sentence, with
    `stop_reason: "max_tokens"`. The team wants to keep those pages and get the rest. How should the next request
    end?
  options:
    - text: With the original question, then a user message asking for the rest of the report
      why: The API has no memory of the partial text, so Claude could not know where it had got to.
    - text: With the partial text as an assistant message, then an `is_error` result noting the cut
      why: There is no call for a result to answer.
    - text: With the partial text as an assistant message, and nothing after it, for Claude to extend
      why: That is a prefill. Claude 4.6 and later models reject it with a 400.
    - text: With a user message asking for the rest, after an assistant turn holding those pages
      correct: true
      why: Claude sees what it wrote and carries on. Your code joins the two parts.
  explanation: >-
    Truncated text is not a finished answer. Raise the limit and start again, or keep the text and ask for the
    remainder in a new user turn.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/api/errors

- id: long-search-interrupted
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: medium
  scenario: research-system
  stem: |
    A research agent uses the `web_search` server tool. On a broad question, the reply has `stop_reason:
    "pause_turn"` and ends with a `server_tool_use` block that has no result. How does the application get the
    finished answer?
  options:
    - text: It appends the reply, and sends it with no tools to make Claude wrap up.
      why: The pending search needs its tool. Without it the request is rejected.
    - text: It keeps the same tools, and resends with the reply added as an assistant message.
      correct: true
      why: The API picks the turn up where it paused, and runs the pending search.
    - text: It waits for the server's search to finish, and sends the original request again.
      why: >-
        Nothing is running in the meantime. The original request starts the research over and loses the work
        so far.
    - text: It appends the reply and a `tool_result` for the open search, and sends those.
      why: The search is the server's to run. You never write results for server calls.
  explanation: >-
    `pause_turn` means that the turn is unfinished, and that there is nothing for you to run. Send it back as it
    is.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/server-tools

- id: runbook-entry
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: medium
  scenario: developer-productivity
  stem: |
    You are writing the runbook for a dependency-upgrade agent that has both client tools and server tools. Which
    two statements about `pause_turn` belong in it?
  options:
    - text: It means that one of the client tools is taking too long to return.
      why: No request is open while your tools run, so the API cannot know how long they take.
    - text: It means that the server's own tool loop reached its iteration limit.
      correct: true
      why: Server tools run in a loop on Anthropic's side, which hands back control after a set number of iterations.
    - text: A paused reply can hold client calls, so those need to be run first.
      why: A reply that is waiting on a client call has `tool_use`, never `pause_turn`.
    - text: A resumed turn can pause again, so the resumptions need a limit.
      correct: true
      why: Check the stop reason of every continuation, and cap them as you would any retry.
    - text: It means that the account hit a rate limit, so the loop should back off.
      why: A rate limit is an HTTP 429 error. A paused turn can be resumed at once.
  explanation: >-
    Only server tools produce `pause_turn`. A loop that has them needs a branch for it, and that branch should
    count towards the cap.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/server-tools

- id: blank-bubbles
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: medium
  scenario: customer-support
  stem: |
    A few customers get a blank message from a support agent. The team suspects that Claude is declining those
    requests, but its dashboard, which counts exceptions and non-200 responses, shows nothing. What should it
    count in order to find out?
  options:
    - text: Ordinary 200 responses that have `refusal` as their `stop_reason`
      correct: true
      why: A refusal is a successful response, often with empty content, so error monitoring never sees it.
    - text: Responses with `end_turn` whose `stop_details` names a category
      why: >-
        `stop_details` is null for every stop reason but `refusal`.
    - text: Responses with status 403 whose error is `permission_error`
      why: That error is about what the API key may access, and the dashboard would have shown it.
    - text: Responses with `end_turn` whose text includes "I can't help"
      why: The affected replies have no text, and wording is not a dependable signal anyway.
  explanation: >-
    Stop reasons arrive in successful responses. A loop that takes "no exception" for success will pass a refusal
    on as an answer.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/refusals-and-fallback
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: security-audit-declined
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: hard
  scenario: developer-productivity
  stem: |
    A code-audit agent is doing legitimate security work. A streamed reply stops with `refusal` after some text
    and part of a tool call. Which two steps fit the documented handling?
  options:
    - text: Answer the partial tool call with `is_error`, and carry on the loop.
      why: That keeps the refused turn in the history and treats it as an ordinary tool round.
    - text: Discard the partial output, and leave its tool call unrun.
      correct: true
      why: Whatever came before a refusal is incomplete, and should be neither shown nor acted on.
    - text: Keep the partial output, and ask the same model to continue it.
      why: That is the remedy for truncated text. A history that holds the refused turn tends to be refused again.
    - text: Back off, and retry the request on the same model until it passes.
      why: A refusal is not a load problem. The same request usually earns the same refusal.
    - text: Read `stop_details`, and retry the request on a fallback model.
      correct: true
      why: The details give the policy category, and another model can often serve a benign request.
  explanation: >-
    A refusal is neither a success nor a passing fault. Drop the output, find out why, and then fall back or hand
    over to a person.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/refusals-and-fallback
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: two-custom-markers
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: easy
  scenario: customer-support
  stem: |
    A support agent's requests set `stop_sequences` to `["<handoff>", "<survey>"]`, and each marker should start a
    different follow-up. A reply arrives with `stop_reason: "stop_sequence"`. Where does the application read
    which marker fired?
  options:
    - text: In the reply's `stop_details` field
      why: That field describes refusals, and is null here.
    - text: In a last block of type `stop_sequence`
      why: There is no such block. The value is a field of the message.
    - text: In the reply's `stop_sequence` field
      correct: true
      why: This field holds the sequence that was matched.
    - text: At the end of the reply's last text block
      why: Generation stops at the match, and the sequence is not included in the text.
  explanation: >-
    This stop reason occurs only if you set stop sequences. Check which one fired and act on it, without assuming
    that the answer is complete.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: synthesis-runs-out-of-room
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: medium
  scenario: research-system
  stem: |
    After forty rounds of reading, a synthesis agent's answer breaks off with `stop_reason:
    "model_context_window_exceeded"`. It had written 900 tokens, and `max_tokens` was 16,000. What will get a
    complete answer?
  options:
    - text: Send the reply back unchanged, so that the server can resume.
      why: That is the handling for `pause_turn`, and it frees no space.
    - text: Summarise or trim the earlier rounds, and then ask again.
      correct: true
      why: Input and output share the window. A smaller history leaves room for the answer.
    - text: Append the partial answer, and then ask Claude to continue.
      why: That makes the input longer still, in a window that is already full.
    - text: Double `max_tokens` for this request, and then ask again.
      why: That limit was nowhere near being reached. It was the window that ran out.
  explanation: >-
    Like `max_tokens`, this reason means that the output is truncated. The cure is different, because the
    constraint is the size of the whole conversation.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/build-with-claude/context-windows

- id: giant-log-file
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: hard
  scenario: developer-productivity
  stem: |
    A debugging agent's tool returns a huge log, which makes the next request's input larger than the model's
    context window. The loop has a branch for each documented stop reason, no `try` around the request, and no
    compaction. What happens?
  options:
    - text: The API drops the oldest messages to fit, and the usual branch runs.
      why: The Messages API does not trim your history unless you opt in to a feature that does.
    - text: The branch for `model_context_window_exceeded` runs, with an empty reply.
      why: That reason is for output that reaches the edge of the window, after the input has been accepted.
    - text: No tokens are left for the output, and the branch for `max_tokens` runs.
      why: >-
        `max_tokens` reports that a reply reached the output limit that you set.
    - text: No branch runs, because the request itself raises on a 400 response.
      correct: true
      why: Input that does not fit is rejected as "prompt is too long". There is no reply, and so no stop reason.
  explanation: >-
    A stop reason explains why a reply ended. A request that cannot start is an HTTP error, so limit the size of
    tool output before you append it.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/context-windows
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: everything-else-is-resolved
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: medium
  scenario: customer-support
  stem: |
    A ticket is closed whenever this function returns `"resolved"`.

    ```python
    def work_ticket(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if reply.stop_reason == "max_tokens":
                return "needs-human", ""
            if reply.stop_reason != "tool_use":
                return "resolved", text_of(reply)
            messages.append({"role": "assistant", "content": reply.content})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        return "needs-human", ""
    ```

    Which two events close a ticket that Claude has not dealt with?
  options:
    - text: A reply stops with `model_context_window_exceeded`.
      correct: true
      why: The code catches one kind of truncation and lets the other through as a success.
    - text: The twentieth reply in a row stops with `tool_use`.
      why: The loop runs out and returns "needs-human".
    - text: A reply stops with `max_tokens`.
      why: The first test sends this to a person.
    - text: A reply stops with `refusal`.
      correct: true
      why: It is neither of the two values tested for, so a declined request counts as resolved.
    - text: A request fails with `overloaded_error` on every retry.
      why: The SDK raises an exception, so the function returns nothing at all.
  explanation: >-
    "Not `tool_use`" does not mean "succeeded". Name the one success, `end_turn`, and let everything unrecognised
    fall to the safe side.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: empty-replies
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: hard
  scenario: customer-support
  stem: |
    A support loop adds the text block "Here are the results." after the `tool_result` blocks in every round. Now
    and then, Claude's next reply has `stop_reason: "end_turn"` and no content. What should the team try first?
  options:
    - text: Move the text block to the front of the results.
      why: Text ahead of the results makes the request invalid.
    - text: Repeat the same request whenever a reply is empty.
      why: The documentation warns that an unchanged retry does not help. The cause is still in the messages.
    - text: Send the `tool_result` blocks with no text after them.
      correct: true
      why: Text after every result teaches Claude to expect the user to speak next, so it ends its turn.
    - text: Raise `max_tokens`, to leave room for a full reply.
      why: A reply that ran out of room would have stopped with `max_tokens`.
  explanation: >-
    `end_turn` does not promise any text. Remove the cause first. As a last resort, add a new user message asking
    Claude to continue, a limited number of times.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: value-from-the-future
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A platform team's shared loop has a branch for each stop reason that was documented when it was written. The
    API has gained stop reasons before, and may again. What should the final `else` do with a value that it does
    not know?
  options:
    - text: End the run as unfinished, and report the value.
      correct: true
      why: Nothing is passed off as a success, nothing doubtful is run, and someone finds out.
    - text: Send the reply back to continue, as it does for `pause_turn`.
      why: That is right for one specific reason. For others it is invalid, or repeats the same failure.
    - text: Nothing, as the SDK raises an error on a value that it does not know.
      why: The SDK passes an unknown stop reason straight through to your code.
    - text: Return the text as the answer, as it does for `end_turn`.
      why: Most stop reasons mean that the output is incomplete. A new one is unlikely to mean success.
  explanation: >-
    The list is not closed: `schema_enforcement_failed` joined it after many loops were written. A default branch
    should fail visibly.
  sources:
    - https://platform.claude.com/docs/en/api/versioning
    - https://platform.claude.com/docs/en/build-with-claude/structured-outputs/output-that-never-matches

- id: strict-tools-stumble
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: hard
  scenario: research-system
  stem: |
    An extraction agent uses strict tools on a recent model. A reply has `stop_reason:
    "schema_enforcement_failed"`, and holds one complete, well-formed call to `save_finding`. What is the
    documented recovery?
  options:
    - text: Send the same request again, without running the call or keeping the reply.
      correct: true
      why: The response is discarded whole. The request was valid, so another attempt can succeed.
    - text: Run nothing, and correct the schema that the API has rejected as invalid.
      why: An invalid schema gets a 400. This is a 200 in which the output failed to match.
    - text: Run the complete call, append the reply and its result, and carry on.
      why: Earlier calls can survive in such a reply, but later ones were left out. None of them should be run.
    - text: Run nothing, append the reply, and answer its call with an `is_error` result.
      why: That keeps the failed reply in the history, and blames a call that was well formed.
  explanation: >-
    This reason says that Claude's output did not come to match your schema. Discard it and retry. If it recurs,
    check that the prompt and the schema ask for the same things.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/structured-outputs/output-that-never-matches

- id: file-editor
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: hard
  scenario: developer-productivity
  stem: |
    A file-editing agent runs this loop.

    ```python
    def edit_files(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if any(block.type == "tool_use" for block in reply.content):
                messages.append({"role": "assistant", "content": reply.content})
                results = run_calls(reply)  # a tool_result for each call
                messages.append({"role": "user", "content": results})
            elif reply.stop_reason == "end_turn":
                return text_of(reply)
            else:
                raise RuntimeError(reply.stop_reason)
        raise RuntimeError("Round limit reached")
    ```

    A reply reaches `max_tokens` partway through the input of a `tool_use` block. What does the loop do?
  options:
    - text: It returns the text that came before the call.
      why: The `return` needs `end_turn` and a reply with no call.
    - text: It passes the unfinished input to the tool.
      correct: true
      why: The block is present, so the first branch is taken and the stop reason is never read.
    - text: It raises `RuntimeError("max_tokens")`.
      why: That branch is reached only by replies with no `tool_use` block.
    - text: It fails in the SDK, on the unfinished JSON.
      why: The SDK hands over an ordinary block whose input is incomplete. Only the stop reason shows the damage.
  explanation: >-
    Read `stop_reason` before you act on the content. A truncated or refused reply can hold a call that must not
    run.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: declined-opening-message
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: medium
  scenario: customer-support
  stem: |
    A support agent runs this loop.

    ```python
    def reply_to(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(25):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if reply.stop_reason == "end_turn":
                return text_of(reply)
            if reply.stop_reason == "tool_use":
                messages.append({"role": "assistant", "content": reply.content})
                results = run_calls(reply)  # a tool_result for each call
                messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    Claude answers one customer's opening message with `refusal` whenever it is sent. What does the loop do?
  options:
    - text: It sends one request, and then returns the refusal's empty text.
      why: The function returns only on `end_turn`.
    - text: It sends 25 requests, each one refusal longer, and then reports the round limit.
      why: Replies are appended only in the `tool_use` branch, so the history never grows.
    - text: It sends one request, and then `create` raises an error for the refusal.
      why: A refusal is an HTTP 200. The SDK returns it like any other reply.
    - text: It sends the same request 25 times, and then reports the round limit.
      correct: true
      why: >-
        Neither test matches, so the loop goes round with nothing changed, and the final error hides the real
        cause.
  explanation: >-
    A loop with just two branches treats every other stop reason as "try again". Give refusals their own handling:
    a fallback model or a person, not repetition.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/refusals-and-fallback
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: stream-goes-quiet
  task: "1.1"
  skill: stop-reasons
  scope: beyond
  difficulty: hard
  scenario: research-system
  stem: |
    A research agent streams its replies through a proxy. One stream ends with no exception. The message assembled
    from it has two well-formed paragraphs of text, and its `stop_reason` is `None`. How should the loop treat it?
  options:
    - text: As finished, since streamed replies do not come with a stop reason
      why: They do. It arrives near the end of the stream.
    - text: As paused, since the server holds the rest until the same stream is reopened
      why: A pause is reported as `pause_turn`, and a dropped stream cannot be reopened. You need a new request.
    - text: As incomplete, since the event with the ending did not arrive
      correct: true
      why: The field is null until `message_delta` sets it. The rest of the reply, calls included, may be missing.
    - text: As finished, since the field is left empty when nothing unusual happens
      why: A normal finish is reported explicitly, as `end_turn`.
  explanation: >-
    Every complete reply has a stop reason. If there is none, you have part of a reply: retry it, or report the
    failure.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/build-with-claude/streaming
