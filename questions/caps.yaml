- id: three-passes-for-all
  task: "1.1"
  skill: caps
  scope: guide
  difficulty: easy
  scenario: customer-support
  stem: |
    A support loop makes at most three requests and sends the customer whatever text the last reply holds. Simple
    tickets go well. Tickets with several issues often end with "Next I'll check the second charge." Which design
    is right?
  options:
    - text: Finish at a limit worked out from the number of issues found in the ticket.
      why: How many rounds an issue needs depends on what the tools return, so the estimate will cut some runs short.
    - text: Finish on `end_turn`, and keep a much higher limit that escalates when it is hit.
      correct: true
      why: The task sets the length of the run, and the limit is left to catch runaways, visibly.
    - text: Finish at a limit of ten, and send the customer the text of the last reply.
      why: A bigger number moves the problem. A run that is cut off would still pass for an answer.
    - text: Finish on `end_turn`, and keep the limit of three with a prompt to use fewer rounds.
      why: Some tickets need more rounds than that. The count would still be what ends them.
  explanation: >-
    A cap is a safety net. When ordinary tasks run into it, it has become the stop rule, and it stops them
    unfinished.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: large-pull-request
  task: "1.1"
  skill: caps
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A CI job runs this agent and posts the returned text as a completed review.

    ```python
    def review_pull_request(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(15):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if reply.stop_reason == "end_turn":
                break
            if reply.stop_reason != "tool_use":
                raise RuntimeError(reply.stop_reason)
            messages.append({"role": "assistant", "content": reply.content})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        return text_of(reply)
    ```

    On a large pull request, the fifteenth reply still asks for a tool. What does the job get?
  options:
    - text: The text of the fifteenth reply, with nothing to mark the review as unfinished
      correct: true
      why: Running out of passes and breaking on `end_turn` lead to the same `return`.
    - text: The text of a sixteenth reply, which Claude writes from the last tool results
      why: The last results are appended but never sent. The loop makes fifteen requests.
    - text: The `RuntimeError`, since the last stop reason was something other than `end_turn`
      why: That error is for reasons other than `end_turn` and `tool_use`. This reply has `tool_use`.
    - text: >-
        `None`, since the function gets to its `return` by way of the `break` alone
      why: The `return` comes after the loop, and runs however the loop ended.
  explanation: >-
    Hitting the cap is a failure and should look like one. Return from inside the loop on `end_turn`, and raise or
    report after it.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: overnight-bill
  task: "1.1"
  skill: caps
  scope: guide
  difficulty: easy
  scenario: research-system
  stem: |
    A research agent's loop continues on `tool_use` and returns on `end_turn`, with no other exit. One night it
    hunts for a paper that does not exist, rephrasing its search 900 times until someone kills the process. Which
    change guarantees that this cannot recur, without harming normal runs?
  options:
    - text: Add a line to the system prompt that says to give up after twenty searches.
      why: Guidance on effort is useful and will usually be followed, but it is not a guarantee.
    - text: Add a round limit well above normal use, and fail the run if it is reached.
      correct: true
      why: The normal exit stays as it is, and code puts a ceiling on the worst case.
    - text: Add a check that fails the run when one search is repeated word for word.
      why: This agent rephrased its search each time, so the check would never have fired.
    - text: Add a check that stops the run at the median length and returns the text.
      why: That bounds the cost by cutting off about half of the healthy runs.
  explanation: >-
    "Do not use a cap as the stop rule" does not mean "do not have a cap". Claude may never end its turn, so code
    needs a limit of its own.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://www.anthropic.com/engineering/multi-agent-research-system

- id: alerts-since-tuesday
  task: "1.1"
  skill: caps
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    A support agent's limit of 12 rounds was almost never reached until a release on Tuesday. Now 9% of runs reach
    it, and their logs look like this.

    ```text
    round 1   get_order {"id": "A-7731"}  ->  ""
    round 2   get_order {"id": "A7731"}   ->  ""
    round 3   get_order {"id": "7731"}    ->  ""
    ...
    round 12  get_order {"id": "a-7731"}  ->  ""
    ```

    What should the team do first?
  options:
    - text: Treat an empty result as the end of the run, and return the latest text.
      why: The alert would go quiet, while customers got an unfinished answer.
    - text: Lower the limit to 4, so that the affected customers are escalated sooner.
      why: That makes the failure quicker, leaves its cause in place and cuts off healthy runs too.
    - text: Raise the limit to 25, and give Claude room to find the format that the tool wants.
      why: These runs are making no progress. More rounds would buy more empty results.
    - text: Find out why results come back empty, so that the tool can be made to report its failures.
      correct: true
      why: The limit has exposed a fault. Claude keeps guessing because an empty result gives it nothing to act on.
  explanation: >-
    A cap that starts firing is a symptom. Read the transcripts and mend the cause before you touch the number.
  sources:
    - https://www.anthropic.com/engineering/writing-tools-for-agents
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: migration-runs
  task: "1.1"
  skill: caps
  scope: guide
  difficulty: hard
  scenario: developer-productivity
  stem: |
    A coding agent's limit of 10 rounds was chosen for one-file fixes. It is now also used for migrations, and
    nearly all of those stop with a "limit reached" error. The transcripts show steady progress, with no repeated
    calls or tool errors. Run without a limit, migrations end by themselves after 10 to 30 rounds. What should the
    team do?
  options:
    - text: Remove the limit, and rely on these runs ending by themselves.
      why: Those runs did. The limit is there for the one that does not.
    - text: Keep the limit at 10, and have Claude sum up its progress as the result.
      why: A summary of half a migration is still half a migration, now presented as the outcome.
    - text: Raise the limit to about 60, and go on stopping with an error at that point.
      correct: true
      why: The evidence shows healthy runs that need more room. The backstop belongs well above them.
    - text: Set the limit at 20, the typical length of a migration, and log any hit.
      why: A limit in the middle of the normal range still stops many good runs.
  explanation: >-
    Investigate before you raise a cap. When the cause turns out to be legitimate work, raising it is the fix:
    ordinary runs should end on `end_turn` with room to spare.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://code.claude.com/docs/en/agent-sdk/agent-loop

- id: five-passes-for-depth
  task: "1.1"
  skill: caps
  scope: guide
  difficulty: medium
  scenario: research-system
  stem: |
    To make its research "thorough", a team gives every question five passes.

    ```python
    def research(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(5):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            messages.append({"role": "assistant", "content": reply.content})
            if reply.stop_reason == "tool_use":
                results = run_calls(reply)  # a tool_result for each call
                messages.append({"role": "user", "content": results})
            else:
                messages.append({"role": "user", "content": "Dig deeper."})
        return text_of(reply)
    ```

    Which two statements about it are true?
  options:
    - text: A question that needs six tool rounds ends with an error from the API.
      why: Every request that is sent is valid. The API knows nothing of your count.
    - text: A question that Claude settles in its second reply returns that reply's text.
      why: The function returns the fifth reply, whatever the second one said.
    - text: A question that Claude settles in its second reply still costs five requests.
      correct: true
      why: >-
        `end_turn` leads to "Dig deeper" and another pass. Nothing leaves the loop early.
    - text: A reply that ends the turn is left out of the history of later requests.
      why: Every reply is appended before the stop reason is looked at.
    - text: A question that needs six tool rounds returns as though it were answered.
      correct: true
      why: After the fifth pass the function returns whatever text came with the last call.
  explanation: >-
    Here the count is the only stop rule, and it is wrong both ways: too many requests for easy questions, and too
    few for hard ones.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: when-the-net-catches
  task: "1.1"
  skill: caps
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    A support agent reaches its safety limit of 25 rounds while Claude is still asking for tools. Some account
    changes have already been made. Which two things should the application do?
  options:
    - text: Start the ticket again with an empty history and a fresh counter.
      why: The new run would not know of the changes already made, and might make them twice.
    - text: Grant another 25 rounds each time, for as long as Claude still wants tools.
      why: A limit that renews itself limits nothing.
    - text: Close the ticket with Claude's latest message, noting the number of rounds.
      why: That text accompanied a call. It describes work in progress.
    - text: Record the run as incomplete, and keep its transcript for diagnosis.
      correct: true
      why: A hit on the cap is a failure with a cause, and the transcript is where to find it.
    - text: Pass the case to a person, with a record of the actions taken so far.
      correct: true
      why: The customer's problem is unsolved, and whoever takes over must know what has already changed.
  explanation: >-
    Decide in advance what a hit on the cap means: the run failed, someone is told, and nothing is presented as
    finished.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://code.claude.com/docs/en/agent-sdk/agent-loop

- id: every-run-hits-the-limit
  task: "1.1"
  skill: caps
  scope: beyond
  difficulty: hard
  scenario: developer-productivity
  stem: |
    This assistant runs on a model that supports forced tool use. Its tools search and read files. Every run ends
    in the "Round limit" error, even for trivial questions.

    ```python
    def explain_code(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096, tools=TOOLS,
                tool_choice={"type": "any"}, messages=messages,
            )
            if reply.stop_reason == "end_turn":
                return text_of(reply)
            if reply.stop_reason != "tool_use":
                raise RuntimeError(reply.stop_reason)
            messages.append({"role": "assistant", "content": reply.content})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    Which change lets runs finish normally?
  options:
    - text: Tell Claude in a system prompt to stop calling tools once it can answer.
      why: A prompt cannot override `tool_choice`, which the API enforces.
    - text: >-
        Add `"disable_parallel_tool_use": True` to the `tool_choice` object.
      why: With `any`, that means exactly one call in each reply. There is still always a call.
    - text: >-
        After the first request, switch `tool_choice` to `{"type": "auto"}`.
      correct: true
      why: >-
        `any` demands a call in every reply, so `end_turn` cannot occur. `auto` lets Claude answer when it is
        ready.
    - text: Move the `end_turn` test to the bottom of the loop, after the results.
      why: The test is fine where it is. The value that it waits for never arrives.
  explanation: Forcing a tool on every request removes the loop's natural exit, and leaves the cap as the only one.
  in_production: Some of the newest models reject forced tool choice altogether.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/define-tools
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: bounding-a-subagent
  task: "1.1"
  skill: caps
  scope: guide
  difficulty: medium
  scenario: research-system
  stem: |
    A team wants a hard bound on how long a research subagent can keep asking for tools. Each call returns quickly
    and each reply is short. Which two measures provide such a bound?
  options:
    - text: A deadline, set at the start of the task and checked each round
      correct: true
      why: Time works as a backstop as well as a count does, and so would a token budget.
    - text: A time limit, fixed by setting `timeout` on the API client
      why: That limits one HTTP request. A runaway is made of many quick ones.
    - text: A count of attempts, set by `max_retries` on the API client
      why: That governs how often a failed request is repeated. These requests all succeed.
    - text: A ceiling on output, set by passing a low `max_tokens`
      why: That limits one reply. A run can have any number of short replies.
    - text: A count of the rounds so far, compared with a fixed number
      correct: true
      why: Code enforces it, and it covers the whole run.
  explanation: >-
    A backstop has to measure the run as a whole. Settings that apply to a single request start afresh each round.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://code.claude.com/docs/en/agent-sdk/agent-loop

- id: counting-strikes
  task: "1.1"
  skill: caps
  scope: guide
  difficulty: hard
  scenario: developer-productivity
  stem: |
    The author of this test-repair agent says that `strikes` protects it from running away.

    ```python
    def repair_tests(task):
        messages = [{"role": "user", "content": task}]
        strikes = 0
        while strikes < 3:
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
            failed = any(result.get("is_error") for result in results)
            strikes = strikes + 1 if failed else 0
        raise RuntimeError("Too many failures")
    ```

    Suppose that Claude keeps up each of these patterns indefinitely. Which two does `strikes` fail to stop?
  options:
    - text: Claude reads the same two files in every round, and each read works.
      correct: true
      why: With no failures, `strikes` stays at zero, however many rounds go by.
    - text: Claude alternates a round with a failing edit and a round with a working read.
      correct: true
      why: Each good round resets the count, so it never passes one.
    - text: Claude pairs a failing edit with a working read in every single reply.
      why: >-
        `any` makes each of those rounds a failure, so the loop ends after three.
    - text: Claude repeats one failing edit, with the same input in every round.
      why: Three failed rounds in a row end the loop.
    - text: Claude tries a different edit in every round, and each of them fails.
      why: The count does not look at inputs. The third failure in a row ends the loop.
  explanation: >-
    A limit on consecutive errors is useful, but it is not a cap. A runaway can consist of calls that succeed, so
    count every round as well.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: long-chats-cut-off
  task: "1.1"
  skill: caps
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    A support agent allows 15 tool rounds, counted from the start of the chat. No customer message needs more than
    four. In long, healthy chats, the agent starts to answer every new question with "limit reached". What is the
    best fix?
  options:
    - text: Start the count afresh with each tool call that succeeds.
      why: A runaway made of successful calls would then never be stopped.
    - text: Start the count afresh with each customer message.
      correct: true
      why: The cap is there to catch one run that does not end, and each customer message starts a new run.
    - text: Raise the count to 200, so that it covers the longest of chats.
      why: One stuck run could then spend up to 200 rounds, where four is normal.
    - text: Clear the history and the count whenever the limit is reached.
      why: The agent would forget the conversation in the middle of a healthy chat.
  explanation: >-
    Scope a cap to the thing that it guards: the rounds between a user's message and Claude's `end_turn`. A budget
    for the whole chat is a separate control.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://code.claude.com/docs/en/agent-sdk/agent-loop

- id: citation-checker
  task: "1.1"
  skill: caps
  scope: guide
  difficulty: hard
  scenario: research-system
  stem: |
    A citation checker runs this loop.

    ```python
    def check_citations(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(6):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if reply.stop_reason == "end_turn":
                return text_of(reply)
            if reply.stop_reason != "tool_use":
                raise RuntimeError(reply.stop_reason)
            messages.append({"role": "assistant", "content": reply.content})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    A task needs six tool rounds, with one call in each, before Claude can answer. What happens?
  options:
    - text: Five calls run, and then Claude answers with what it has.
      why: Claude is not told about the limit, so it does not wrap up to fit it.
    - text: Five calls run, and then the function raises its error.
      why: >-
        The sixth pass is a full pass: it runs its call before the range runs out.
    - text: Six calls run, and then the function returns the answer.
      why: The answer comes in a reply of its own, after the last result has been sent. No pass is left for it.
    - text: Six calls run, and then the function raises its error.
      correct: true
      why: The sixth pass runs its call and appends the result. The answer would need a seventh request.
  explanation: >-
    A limit of *n* requests allows *n* − 1 tool rounds and an answer. A limit that equals the number of tool
    rounds is one short, so leave plenty of room.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/build-a-tool-using-agent
