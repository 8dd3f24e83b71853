- id: weekly-release-notes
  task: "1.1"
  skill: agent-or-workflow
  scope: guide
  difficulty: easy
  scenario: developer-productivity
  stem: |
    Each release, a tool must collect the merged pull requests, summarise them, translate the summary and post it.
    The steps and their order never vary. The team cares most about cost and about being able to test it. Which
    design fits best?
  options:
    - text: A coordinator agent that hands each of the four steps to a specialised subagent
      why: That adds model calls and moving parts to a task that has no decisions in it.
    - text: Code that performs the four steps in order, calling Claude for the two that involve writing
      correct: true
      why: The path is known, so code can own it. That is cheaper, quicker and easier to test.
    - text: An agentic loop with a tool for each step, and a cap of four rounds to keep it on course
      why: A cap limits how many steps are taken. It does not choose them or put them in order.
    - text: An agentic loop with a tool for each step, and a system prompt that gives their order
      why: This pays for Claude to rediscover a known order on every run, and it may still deviate.
  explanation: >-
    When the steps are known in advance, use a workflow. An agent earns its cost when the next step depends on
    what the last one found.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents

- id: the-ever-growing-tree
  task: "1.1"
  skill: agent-or-workflow
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    A support bot follows a coded decision tree that has grown to 140 branches. A third of tickets still fall
    through, because they combine problems in new ways, and what to check next depends on what each look-up shows.
    Which redesign addresses this?
  options:
    - text: Mine the failed tickets for new branches, and add the commonest ones each month.
      why: The combinations keep changing, so the tree grows and stays behind.
    - text: Have Claude classify each ticket, and send it down the closest of the existing branches.
      why: Better routing does not help when no branch fits the ticket.
    - text: Offer the look-ups as tools, and let Claude choose each step from the results so far.
      correct: true
      why: Model-driven selection copes with combinations that nobody listed in advance.
    - text: Have Claude plan all of the look-ups from the ticket, and run that list in code.
      why: The plan is fixed before any result exists, but here the results determine the next step.
  explanation: >-
    A decision tree handles the cases that its authors foresaw. Varied input, and steps that depend on findings,
    call for an agentic loop.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: sanctions-screening
  task: "1.1"
  skill: agent-or-workflow
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    Regulation requires a sanctions check before any payout. A support agent's system prompt says so, yet an audit
    finds that Claude called `send_payout` without `screen_customer` in 2% of cases. What makes the check certain?
  options:
    - text: Dispatcher code that holds back each payout until screening has passed
      correct: true
      why: A gate in your own code, or a `PreToolUse` hook in the Agent SDK, applies whatever Claude chooses to do.
    - text: Worked examples in the system prompt of `screen_customer` before `send_payout`
      why: Examples may lower the rate. They cannot take it to zero.
    - text: A nightly job that matches payouts to screenings and alerts on any gap
      why: That detects every breach, but only once the money has gone.
    - text: A required `screened` flag in the schema of `send_payout`, which must be true
      why: Claude fills in that flag itself. It is a claim that the check was made, not proof.
  explanation: >-
    A prompt influences Claude's choices, and code constrains them. Put a step that must always happen in a hook
    or in the workflow.
  sources:
    - https://code.claude.com/docs/en/agent-sdk/hooks
    - https://code.claude.com/docs/en/agent-sdk/agent-loop

- id: case-for-autonomy
  task: "1.1"
  skill: agent-or-workflow
  scope: guide
  difficulty: medium
  scenario: research-system
  stem: |
    A team is deciding between a fixed pipeline and an agentic loop for a due-diligence researcher. Which finding
    from the pilot is the strongest argument for the loop?
  options:
    - text: Each report draws on eleven different data sources, each with an API of its own.
      why: Many sources make a long pipeline, but code can call eleven known APIs in order.
    - text: Several of the steps need a language model to interpret unstructured text.
      why: A workflow can call Claude at any step. That does not require Claude to choose the steps.
    - text: The volume of reports is expected to grow tenfold over the coming year.
      why: Volume makes the cost of each run matter more, which favours the pipeline where it suffices.
    - text: What is worth opening next depends on the findings from the previous source.
      correct: true
      why: When the path cannot be known in advance, something has to choose it at run time.
  explanation: >-
    The test is not size, difficulty or the use of a model. It is whether you can write down the steps before the
    run starts.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://www.anthropic.com/engineering/multi-agent-research-system

- id: triage-script
  task: "1.1"
  skill: agent-or-workflow
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A team describes this as its "bug-triage agent".

    ```python
    def ask(prompt):
        reply = client.messages.create(
            model=MODEL, max_tokens=1024,
            messages=[{"role": "user", "content": prompt}],
        )
        return text_of(reply)

    def triage(task):
        summary = ask(f"Summarise this bug report: {task}")
        for _ in range(2):
            summary = ask(f"Make this more precise: {summary}")
        return ask(f"Draft a ticket from this: {summary}")
    ```

    In Anthropic's terms, what is it?
  options:
    - text: A workflow, because it keeps no history between its requests
      why: The label is right and the reason is wrong. With a shared history, the path would be just as fixed.
    - text: A workflow, because the code settles which step comes next
      correct: true
      why: The same four prompts run in the same order for any input. Claude supplies content and chooses no step.
    - text: An agent, because it refines its own work inside of a loop
      why: A `for` with a fixed count is a path set by code. In an agentic loop, the model decides whether to go on.
    - text: An agent, because each request builds on Claude's previous output
      why: Feeding one output into the next prompt is prompt chaining, which is a workflow pattern.
  explanation: >-
    Ask who chooses the next step. If it is the code, you have a workflow, however many model calls it makes.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents

- id: sorting-the-backlog
  task: "1.1"
  skill: agent-or-workflow
  scope: guide
  difficulty: easy
  scenario: developer-productivity
  stem: |
    A developer-productivity team has five automations in its backlog. Which two are better built as fixed
    workflows than as agentic loops?
  options:
    - text: For each flaky test, find out what makes it fail and repair that.
      why: Each experiment depends on the last, and nobody can say how many it will take.
    - text: For each new UI string, translate it into six languages and save the files.
      correct: true
      why: The work is known in full before it starts.
    - text: For each framework upgrade, mend whatever breaks until the build passes.
      why: The breakages are not known in advance, and one fix can reveal the next.
    - text: For each newcomer's question, explore the codebase until it is answered.
      why: Which file to open next depends on what the previous one showed.
    - text: For each commit, get the diff, draft a message and check its format.
      correct: true
      why: The three steps are the same every time.
  explanation: >-
    Recurring is not the same as predictable. Choose a workflow where the steps themselves are the same on each
    run.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents

- id: returns-proposal
  task: "1.1"
  skill: agent-or-workflow
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    A returns process runs as a fixed three-step workflow. A product manager proposes replacing it with an agentic
    loop, so that it can cope with unusual cases. Which two consequences should the team plan for?
  options:
    - text: Tests will have to judge outcomes, as the order of calls may differ.
      correct: true
      why: Two good runs on the same ticket can take different paths.
    - text: Cost and response time will vary more from one ticket to the next.
      correct: true
      why: Claude decides how many rounds to take, and each one is a further request.
    - text: Mandatory checks can move to the prompt, as Claude now owns the order.
      why: A prompt cannot guarantee a step. Those checks have to stay in code.
    - text: Token use will fall, as each round sends just the newest tool result.
      why: Each round sends the whole history, so an agent usually costs more.
    - text: Tool execution will move to Anthropic, as Claude now picks the tools.
      why: Claude picks them, and your application still runs them.
  explanation: >-
    An agent buys flexibility with cost, latency and predictability. Make that trade when the variety of the input
    calls for it.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents

- id: audit-trail-gaps
  task: "1.1"
  skill: agent-or-workflow
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    A coding agent built on the Agent SDK must record every successful file edit, with the tool's response, in an
    audit log. It has a `log_change` tool and is told to call it after each edit, but in long sessions some edits
    go unrecorded. What should the team do?
  options:
    - text: Write the entry from a `PostToolUse` hook on the editing tools.
      correct: true
      why: >-
        The hook fires after each such call that succeeds, with its response, and does not depend on Claude
        remembering.
    - text: Repeat the instruction from a `UserPromptSubmit` hook on every prompt.
      why: The hook fires reliably, but all it delivers is a reminder. Calling the tool is still up to Claude.
    - text: Put the instruction in `CLAUDE.md`, from where it is added to every request.
      why: That keeps the instruction in view in long sessions, but obeying it remains Claude's choice.
    - text: Write the entry from a `PreToolUse` hook on every call to the editing tools.
      why: It fires reliably, but before the edit, when there is no response to record and the edit may yet fail.
  explanation: >-
    If something must happen every time, do not offer it as a tool for Claude to choose. Attach it to the event in
    code.
  in_production: >-
    A call that fails fires `PostToolUseFailure` instead. A file that is changed through `Bash` passes through no
    editing tool, so a complete trail has to cover that tool too.
  sources:
    - https://code.claude.com/docs/en/agent-sdk/hooks
    - https://code.claude.com/docs/en/agent-sdk/agent-loop

- id: two-product-needs
  task: "1.1"
  skill: agent-or-workflow
  scope: guide
  difficulty: hard
  scenario: research-system
  stem: |
    A research product has two needs. Its investigations are open-ended and follow leads as they appear. And no
    report may be published until its quotations have been checked against the sources. Which architecture meets
    both?
  options:
    - text: A fixed sequence of three searches, with the checker as the last of its steps
      why: The check is guaranteed, but a fixed sequence cannot follow leads.
    - text: An agentic loop for the investigation, with the checker as one of the tools it is told to use
      why: The investigation is well served, but whether the check happens is left to Claude.
    - text: An agentic loop that investigates, inside a pipeline whose next stage checks the draft
      correct: true
      why: Claude steers the unpredictable part, and the mandatory part is a workflow step that cannot be skipped.
    - text: An agentic loop for the investigation, with `tool_choice` forcing the checker on each request
      why: Claude could then call nothing else, so there would be no investigation.
  explanation: >-
    Agent or workflow is a choice for each part of a system. A model-driven loop can be one step in a pipeline
    that code controls.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://www.anthropic.com/engineering/multi-agent-research-system

- id: three-kinds-of-request
  task: "1.1"
  skill: agent-or-workflow
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    A help desk's traffic is made up of password resets, invoice copies and address changes. Customers word them
    in countless ways, but each kind has a short procedure that never changes. The team wants low latency and
    predictable behaviour. What should it build?
  options:
    - text: One agentic loop with all of the tools, to cope with the wide variety of messages
      why: The wording varies and the steps do not. A loop adds rounds and variation for no gain.
    - text: One agentic loop for each kind, with a coordinator agent to pass the message on
      why: Every message now pays for two agents, to reach a procedure that code could simply run.
    - text: Keyword rules to classify the message, and then an agentic loop for that kind
      why: >-
        This is backwards: rigid where the input varies, and flexible where the steps do not.
    - text: A coded procedure per kind, picked by a single Claude call that classifies the message
      correct: true
      why: This is routing. The model deals with the varied wording, and code with the fixed steps.
  explanation: >-
    Look at what varies. Varied wording needs a model to read it. It takes varied steps to justify a model
    choosing them.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents

- id: codebase-questions
  task: "1.1"
  skill: agent-or-workflow
  scope: guide
  difficulty: hard
  scenario: developer-productivity
  stem: |
    A codebase assistant handles a wide range of questions well, but often calls `search_text` where `find_symbol`
    would be better. The tools are described as "Searches the code" and "Finds things in the code". What should
    the team try first?
  options:
    - text: Rewrite the descriptions of the two tools to say which questions each is for.
      correct: true
      why: Claude chooses from the definitions, and these two give it nothing to tell the tools apart.
    - text: Have the dispatcher run `find_symbol` instead whenever `search_text` is requested.
      why: Claude would get the output of a tool that it did not call, and text search would be lost.
    - text: Fix the order in code, so that `find_symbol` runs ahead of every search.
      why: Many questions are not about symbols, and each would pay for a needless call.
    - text: Route each question to one of the tools with keyword rules in code.
      why: That swaps the judgement which handles varied questions for a brittle tree, and leaves the cause alone.
  explanation: >-
    A poor choice of tool does not show that the choice should be taken away. First give Claude what it needs to
    choose well. Keep code-enforced order for steps that must never be missed.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/troubleshooting-tool-use
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/define-tools

- id: reading-two-traces
  task: "1.1"
  skill: agent-or-workflow
  scope: guide
  difficulty: easy
  scenario: research-system
  stem: |
    An architect compares two runs of a research system, whose tool calls all come from Claude's replies.

    ```text
    run A  search_papers -> 12 hits
           fetch_paper   -> full text
           end_turn
    run B  search_papers -> 0 hits
           search_news   -> names a preprint
           fetch_paper   -> full text
           end_turn
    ```

    Which of these did the application have to do, for Claude to change course in run B?
  options:
    - text: Mark the empty search with `is_error`, to make it count as a failure
      why: A search with no hits is an ordinary result. Claude can read it and try elsewhere without any flag.
    - text: Put the outcome of the first search into the request that followed
      correct: true
      why: Claude chooses each call from the conversation so far, so it can react only to a result that it is sent.
    - text: Name `search_news` as the fallback for empty searches in the prompt
      why: Such a hint can help, but it is not needed. Claude can work out the next step from the tools' descriptions.
    - text: Point `tool_choice` at `search_news` once the hits came back empty
      why: That would be your code choosing the step. With the default `tool_choice`, Claude makes the choice.
  explanation: >-
    This is model-driven decision-making: the same code and the same tools give different paths, because the
    results differed.
  sources:
    - https://www.anthropic.com/engineering/building-effective-agents
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
