- id: three-billing-look-ups
  task: "1.1"
  skill: parallel-calls
  scope: guide
  difficulty: easy
  scenario: customer-support
  stem: |
    To settle a billing dispute, Claude asks for `get_invoice`, `get_payments` and `get_plan` in one reply. The
    application has run all three. How should it hand over the outputs?
  options:
    - text: In one user message, as three `tool_result` blocks that each follow a text heading
      why: Text may not come before a result. The ids already say which output is which.
    - text: In three user messages, as one `tool_result` block each, in the order of the calls
      why: Results of one reply belong together. A history of split results steers Claude away from parallel calls.
    - text: In one user message, as three `tool_result` blocks that each name their own call
      correct: true
      why: Each call gets a result with its `tool_use_id`, and all of them arrive in the very next message.
    - text: In one user message, as one `tool_result` block with a labelled section for each call
      why: A block answers one id. The other two calls would be unanswered, and the request rejected.
  explanation: >-
    One reply, one answering message: a `tool_result` for every `tool_use`, matched by id, ahead of any text.
  in_production: >-
    The API joins neighbouring user messages, so split results may not draw an error. The documented cost is fewer
    parallel calls, and some gateways do reject them.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: fewer-searches-at-once
  task: "1.1"
  skill: parallel-calls
  scope: guide
  difficulty: hard
  scenario: research-system
  stem: |
    Early in a run, this research agent asks for several searches in each reply. Later in the same run it asks for
    one at a time, and reports take longer.

    ```python
    def survey(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(30):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if reply.stop_reason == "end_turn":
                return text_of(reply)
            if reply.stop_reason != "tool_use":
                raise RuntimeError(reply.stop_reason)
            messages.append({"role": "assistant", "content": reply.content})
            for result in run_calls(reply):  # a tool_result for each call
                messages.append({"role": "user", "content": [result]})
        raise RuntimeError("Round limit reached")
    ```

    Which change addresses the likely cause?
  options:
    - text: Collect each round's list of results into a single user message.
      correct: true
      why: >-
        The loop gives each result a message of its own, which is the pattern documented to discourage
        parallel calls.
    - text: Set `disable_parallel_tool_use` to false in the request's `tool_choice`.
      why: False is the default already, as the early replies show.
    - text: Make `run_calls` execute the round's searches in a pool of threads.
      why: That shortens a round with several calls. Claude cannot see how they ran, so it would not ask for more.
    - text: Append a copy of the assistant turn ahead of each result's message.
      why: That repeats the call ids and leaves each copy partly unanswered, so the request would be rejected.
  explanation: >-
    Claude takes its cue from the conversation so far. Keep the results of one reply in one user message, and
    parallel calling keeps working.
  in_production: >-
    Do not count on an error to reveal this mistake. The API joins neighbouring user messages, although some
    gateways reject the split form.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/troubleshooting-tool-use

- id: finding-usages
  task: "1.1"
  skill: parallel-calls
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A code-search assistant runs this loop.

    ```python
    def find_usages(task):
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
            call = next(b for b in reply.content if b.type == "tool_use")
            messages.append({"role": "user", "content": [{
                "type": "tool_result", "tool_use_id": call.id,
                "content": run_tool(call.name, call.input),
            }]})
        raise RuntimeError("Round limit reached")
    ```

    What happens when a reply asks for both `grep` and `list_files`?
  options:
    - text: One tool runs, and Claude, seeing one result, asks again for the other tool.
      why: Claude gets no next reply. A request with an unanswered call fails validation.
    - text: One tool runs, and Claude writes its answer from that result alone.
      why: Claude never sees that result. The API checks that every call is answered before the model runs.
    - text: One tool runs now, and the loop runs the other on its next pass.
      why: The next pass begins with a new request. Nothing remembers the second call.
    - text: One tool runs, and the API rejects the request that reports its result.
      correct: true
      why: The history holds two calls and one result. The API answers 400 and names the id that is missing.
  explanation: A reply can hold any number of calls. Go through all of its `tool_use` blocks, and answer each.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/build-a-tool-using-agent

- id: out-of-order-fetches
  task: "1.1"
  skill: parallel-calls
  scope: guide
  difficulty: easy
  scenario: research-system
  stem: |
    In one reply, Claude calls `fetch_page` three times with different URLs. The application fetches them
    concurrently, and they finish in a different order each time. What pairs each result with its call?
  options:
    - text: The URL of each result, which is repeated at the top of its content
      why: >-
        That may help a reader, but it is not how a result is tied to a call. Without the right id, the
        request is rejected.
    - text: The call's `id`, which its result repeats as `tool_use_id`
      correct: true
      why: Each call has a unique id, even when the tool is the same, and the result quotes it.
    - text: The `name` and `input` on each result, copied from the call
      why: A `tool_result` has neither field.
    - text: The position of each result, which mirrors the order of the calls
      why: Keeping the order is tidy, but the pairing is by id.
  explanation: Ids tie results to calls, so you are free to run the calls in whatever order suits you.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: loyalty-service-down
  task: "1.1"
  skill: parallel-calls
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    Claude asks for a customer's profile, orders and loyalty balance in one reply. The first two calls succeed.
    The loyalty service is down and will be for an hour. What should the next user message contain?
  options:
    - text: Three ordinary results, with a balance of zero in place of the missing one
      why: Claude would take the zero as fact and might tell the customer that their points are gone.
    - text: An `is_error` result describing the outage, beside two ordinary ones
      correct: true
      why: Every call is answered, and Claude can use what it has while being honest about the rest.
    - text: Two ordinary results, and after them a text block that describes the outage
      why: Text does not answer a call. The third id has no result, so the request is rejected.
    - text: Three `is_error` results, so that Claude does not act on a partial picture
      why: That misreports two good look-ups and throws their data away. Each call has its own outcome.
  explanation: Calls in one reply succeed or fail separately. Report each as it happened, all in the same message.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: edit-then-commit
  task: "1.1"
  skill: parallel-calls
  scope: guide
  difficulty: hard
  scenario: developer-productivity
  stem: |
    In one reply, Claude asks for `apply_patch` and then `git_commit`. The application runs calls in order. The
    patch fails to apply, so it decides not to run the commit. Which two things belong in the next user message?
  options:
    - text: An `is_error` result for `git_commit`, saying that it was not run
      correct: true
      why: A call that you skip still needs a result, and this one tells Claude that nothing was committed.
    - text: An opening text block, saying that `git_commit` was not run
      why: Text ahead of the results gets a 400. The explanation can go inside the skipped call's result.
    - text: An `is_error` result for `apply_patch`, with the reason that it failed
      correct: true
      why: Claude needs the cause in order to write a patch that applies.
    - text: A closing text block, in place of any result for `git_commit`
      why: >-
        Text does not answer a call, wherever it stands. The commit would have no result, and the request gets a
        400.
    - text: An ordinary result for `apply_patch`, saying that no files were changed
      why: That hides the failure and its cause. It reads as a patch that had nothing to do.
    - text: An ordinary result for `git_commit`, with its content left empty
      why: That satisfies the pairing rule but reads as a commit that succeeded silently.
  explanation: You may stop a batch at the first failure. You may not leave the remaining calls unanswered.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use

- id: twelve-second-rounds
  task: "1.1"
  skill: parallel-calls
  scope: guide
  difficulty: medium
  scenario: research-system
  stem: |
    A research subagent often gets four independent, read-only searches in one reply. Each takes three seconds,
    and the application runs them one after another, so a round takes twelve. What is the best way to shorten the
    round?
  options:
    - text: Start all four together, add a user message as each ends, and then send one request.
      why: The round is as quick, but its results are split over four messages, which discourages parallel calls.
    - text: Start all four together, and send a request with each result as it comes in.
      why: The first of those requests would leave three calls unanswered, and be rejected.
    - text: Turn on parallel tool use in `tool_choice`, so that the API runs the four together.
      why: It is on already, which is why there are four calls. The API never runs client tools.
    - text: Run the searches concurrently, so that one request can carry all four results.
      correct: true
      why: How calls are executed is up to you. The round now takes about as long as its slowest search.
  explanation: >-
    "Parallel tool use" means that Claude asks for several things at once. Running them concurrently is a choice
    for your code, and a good one for independent reads.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
    - https://www.anthropic.com/engineering/multi-agent-research-system

- id: one-change-at-a-time
  task: "1.1"
  skill: parallel-calls
  scope: beyond
  difficulty: medium
  scenario: customer-support
  stem: |
    A support agent's tools all change account state. The team wants Claude to ask for no more than one call in a
    reply, so that it sees each outcome before choosing the next. It must still be able to answer without a call.
    Which request setting does this?
  options:
    - text: >-
        `tool_choice={"type": "any", "disable_parallel_tool_use": True}`
      why: With `any`, it means exactly one call in every reply, so Claude could never just answer.
    - text: >-
        `tool_choice={"type": "auto"}, parallel_tool_calls=False`
      why: That parameter belongs to another vendor's API.
    - text: >-
        `tool_choice={"type": "auto", "disable_parallel_tool_use": True}`
      correct: true
      why: With `auto`, the flag means at most one call, and a plain answer remains possible.
    - text: >-
        `tool_choice={"type": "auto"}, disable_parallel_tool_use=True`
      why: The flag belongs inside `tool_choice`. It is not a parameter of the request itself.
  explanation: >-
    Parallel calls are on by default. To get one at a time, say so in the request. Do not run the first call and
    ignore the others.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use

- id: writing-unit-tests
  task: "1.1"
  skill: parallel-calls
  scope: guide
  difficulty: hard
  scenario: developer-productivity
  stem: |
    This test-writing agent fails with a 400 on a few runs a day.

    ```python
    def write_tests(task):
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
            answers = {}
            for block in reply.content:
                if block.type == "tool_use":
                    answers[block.name] = {
                        "type": "tool_result", "tool_use_id": block.id,
                        "content": run_tool(block.name, block.input),
                    }
            messages.append({"role": "user", "content": list(answers.values())})
        raise RuntimeError("Round limit reached")
    ```

    Which pattern of calls triggers the failure?
  options:
    - text: >-
        `read_file` on two paths in the same reply
      correct: true
      why: The second result overwrites the first under the same key, which leaves one call unanswered.
    - text: >-
        `grep` after a text block in a reply
      why: The type test skips the text, and the call is answered as usual.
    - text: >-
        `read_file` and `grep` in the same reply
      why: The names differ, so both results survive and go back in one message.
    - text: >-
        `read_file` in two successive replies
      why: >-
        `answers` is emptied every round, so the two never meet.
  explanation: >-
    A tool's name does not identify a call. Claude often calls one tool several times in a reply, and only the ids
    tell those calls apart.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: responsive-support
  task: "1.1"
  skill: parallel-calls
  scope: guide
  difficulty: hard
  scenario: customer-support
  stem: |
    To feel responsive, this support loop reports to Claude after each tool.

    ```python
    def answer_ticket(task):
        messages = [{"role": "user", "content": task}]
        reply = client.messages.create(
            model=MODEL, max_tokens=4096,
            tools=TOOLS, messages=messages,
        )
        while reply.stop_reason == "tool_use":
            messages.append({"role": "assistant", "content": reply.content})
            for result in run_calls(reply):  # a tool_result for each call
                messages.append({"role": "user", "content": [result]})
                reply = client.messages.create(
                    model=MODEL, max_tokens=4096,
                    tools=TOOLS, messages=messages,
                )
        return text_of(reply)
    ```

    Claude's first reply asks for `get_order` and `get_returns_policy`. How far does the run get?
  options:
    - text: The run completes, but Claude's answer draws on just the later result.
      why: Claude never writes an answer, because the first partial report is rejected.
    - text: The third request fails, because the second reply was never appended.
      why: The run does not get that far. The second request is already invalid.
    - text: The second request fails, because one call has no result yet.
      correct: true
      why: It is sent from inside the `for`, with two calls in the history and one result.
    - text: The run completes, but with one request more than it really needed.
      why: The API does not accept results in instalments. A request has to answer every open call.
  explanation: >-
    Collect all of a reply's results, and then send one request. The API call belongs after the loop over the
    calls.
  in_production: >-
    With async tools, a slow call can be answered at first with a `running` result, and its outcome sent later.
    Even then, the next request holds a result for every call.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: flaky-integration-test
  task: "1.1"
  skill: parallel-calls
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    An integration test asks a live coding agent to compare two files, and asserts that the first reply holds two
    `read_file` calls. It fails on one run in eight, when Claude reads the files in successive replies and then
    answers correctly. Which two conclusions are sound?
  options:
    - text: Either pattern is valid, and the loop has to cope with both.
      correct: true
      why: Claude may group independent calls, and nothing obliges it to.
    - text: Parallel calls are opt-in, and the test has to switch them on.
      why: They are on by default, as the passing runs show. Being allowed does not make them certain.
    - text: The grouping is better requested by setting `tool_choice` to `any`.
      why: >-
        `any` requires at least one call. It does not set how many.
    - text: Handling of grouped calls is better tested with a scripted reply.
      correct: true
      why: A scripted reply with two calls exercises that path on every run.
    - text: The loop is probably splitting its results across user messages.
      why: The assertion is about the first reply, before any result has been sent.
  explanation: >-
    Prompting can make parallel calls more likely, but they remain Claude's choice. Test your loop on both shapes,
    and test the live agent on its outcome.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/build-a-tool-using-agent

- id: mixed-batch
  task: "1.1"
  skill: parallel-calls
  scope: beyond
  difficulty: hard
  scenario: research-system
  stem: |
    A research agent's reply has `stop_reason: "tool_use"` and these two blocks. There is no search result in it.

    ```text
    server_tool_use
      id: srvtoolu_04, name: web_search
    tool_use
      id: toolu_05, name: query_notes
    ```

    Which two things must be true of the next request?
  options:
    - text: Its last message is the assistant turn, sent back as it came.
      why: That resumes a `pause_turn`. Here a client call is waiting for your result.
    - text: Its last message holds a result for `toolu_05` and nothing else.
      correct: true
      why: >-
        You answer your own tool. Any text after the result would close the turn with the search unresolved,
        which is a 400.
    - text: Its assistant turn has the `server_tool_use` block taken out.
      why: The turn goes back whole. That block is how the API knows what is left to run.
    - text: Its last message holds a result for each of the two ids.
      why: The server call is Anthropic's to run. You never write a `tool_result` for it.
    - text: Its `tools` list still includes the `web_search` tool.
      correct: true
      why: The API runs the deferred search at the start of this request, and rejects it if the tool has gone.
  explanation: >-
    When Claude groups a server tool with one of yours, the API hands control back first. Answer your call, keep
    the tools the same, and the search runs next.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/server-tools
