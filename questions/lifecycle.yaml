- id: silent-order-service
  task: "1.1"
  skill: lifecycle
  scope: guide
  difficulty: easy
  scenario: customer-support
  stem: |
    A team gives its support agent a `lookup_order` tool, defined by a name, a description and an input schema. In
    the first trial, the Messages API returns a `tool_use` block for it with a valid order number. The order
    service's logs show that no query ever arrived. What explains this?
  options:
    - text: >-
        `tool_choice` was left on `auto`, which lets Claude suggest calls without making them.
      why: >-
        `tool_choice` governs whether Claude asks for a tool. Under every setting, running it is your job.
    - text: The definition lacks the service's URL, so the API had nowhere to send the call.
      why: A tool definition holds no endpoint. The API never contacts your service for a client tool.
    - text: The call is queued, and the API runs it once the application confirms the block's `id`.
      why: There is no confirmation step. The `id` exists so that your result can be matched to the call.
    - text: The block is a request, and the application has yet to query the order service itself.
      correct: true
      why: >-
        Claude asks for a client tool and then stops. Nothing happens until your code runs it and sends back a
        `tool_result`.
  explanation: >-
    In an agentic loop the model decides and your code executes. Each client tool call is a round trip: Claude
    asks, you run the tool, and you report back in a new request.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: after-search-papers
  task: "1.1"
  skill: lifecycle
  scope: guide
  difficulty: easy
  scenario: research-system
  stem: |
    A research subagent has just received a reply with `stop_reason: "tool_use"` and one call to `search_papers`.
    The application has run the search and holds the output. What should `messages` contain in the next request?
  options:
    - text: The earlier messages, a user message with the result, then Claude's reply
      why: A result has to follow its call. In this order it refers to a call that has not appeared yet.
    - text: The earlier messages, Claude's reply, then a user message with the result
      correct: true
      why: >-
        This is the whole conversation in the order it happened, with the result directly after the call that
        it answers.
    - text: The earlier messages, then a user message with the result and the call's `id`
      why: The `id` points at a `tool_use` block, and that block is absent unless you send Claude's reply too.
    - text: The earlier messages, then Claude's reply with the result added to its content
      why: Results of client tools travel in a user message. The assistant turn goes back as Claude wrote it.
  explanation: >-
    Every round adds two messages: the assistant turn that asked, and a user turn that answers. Then the whole
    list is sent again.
  in_production: >-
    With message threads (beta) the server holds the earlier turns for a short time, and you send just the new
    message. Without a thread, you send everything.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: counting-round-trips
  task: "1.1"
  skill: lifecycle
  scope: guide
  difficulty: medium
  scenario: customer-support
  stem: |
    A support agent handles a damaged-parcel complaint. Claude first asks for `get_customer` and `get_order` in
    the same reply. Having read those results, it asks for `create_replacement`. Having read that result, it
    writes to the customer. Nothing fails or is retried. How many Messages API requests did the application send?
  options:
    - text: Three
      correct: true
      why: >-
        One request produced the two look-ups, a second produced the replacement call, and a third produced
        the answer.
    - text: Two
      why: That counts the tool rounds and forgets the request that delivers the last result and draws the answer.
    - text: One
      why: >-
        A single request can cover several steps with server tools. With your own tools, each round needs a
        new request.
    - text: Four
      why: >-
        That allows a request for each call, plus one for the answer. The two look-ups came in one reply and
        were answered together.
  explanation: >-
    A run takes one request for each tool round, plus one for the final answer. A round can hold any number of
    calls.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use

- id: two-file-question
  task: "1.1"
  skill: lifecycle
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    This code-exploration helper passed its demo, in which one search was enough.

    ```python
    def explore(task):
        messages = [{"role": "user", "content": task}]
        reply = client.messages.create(
            model=MODEL, max_tokens=4096,
            tools=TOOLS, messages=messages,
        )
        if reply.stop_reason == "tool_use":
            messages.append({"role": "assistant", "content": reply.content})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
        return text_of(reply)
    ```

    A developer now asks something for which Claude searches the repository and then, having seen the hits, wants
    to read a file. What happens?
  options:
    - text: The search runs, and the API rejects the second request for its unanswered call.
      why: >-
        The second request is valid: it answers the search. The read call arrives in its reply, and no further
        request is sent.
    - text: The search and the read both run, and the text beside the read call is returned.
      why: >-
        `run_calls` is reached once, for the first reply. No code runs the calls in the second.
    - text: The search runs, the read does not, and any text beside the read call is returned.
      correct: true
      why: >-
        The second reply is never inspected. Its call is ignored, and its text, if it has any, is passed off
        as the answer.
    - text: The search runs, and Claude answers from the hits because no round is left for it.
      why: >-
        Claude cannot see the application's control flow, so it has no way to know that this was its last
        chance to call a tool.
  explanation: >-
    An `if` allows exactly one tool round. The check belongs in a loop, so that every reply is inspected and
    Claude can take as many rounds as the task needs.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/build-a-tool-using-agent
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: opening-hours
  task: "1.1"
  skill: lifecycle
  scope: guide
  difficulty: easy
  scenario: customer-support
  stem: |
    A customer asks a support agent when the phone line opens. The hours are in the system prompt. The very first
    reply states them, calls none of the agent's five tools, and has `stop_reason: "end_turn"`. What should the
    loop do?
  options:
    - text: Append the reply and ask again, to confirm that no tool call is still to come.
      why: >-
        `end_turn` already says that no call is pending. A second request has nothing new to work on.
    - text: Pass the reply on to the customer, since no further request is needed.
      correct: true
      why: >-
        `end_turn` is the normal exit whenever it arrives. A run with no tool rounds is a complete run.
    - text: Ask again with `tool_choice` set to `any`, to ground the reply.
      why: That forces a call that the question does not need. The facts were already in Claude's context.
    - text: Report the run as failed, since it ended before any tool had run.
      why: Nothing requires a tool round. The facts were in the system prompt, and Claude finished normally.
  explanation: >-
    Offering tools does not oblige Claude to use them. The loop runs for as many tool rounds as Claude asks for,
    and zero is a valid number.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: writing-a-dispatcher
  task: "1.1"
  skill: lifecycle
  scope: guide
  difficulty: easy
  scenario: developer-productivity
  stem: |
    You are writing the dispatcher for a coding assistant with six tools. Given a reply that stopped with
    `tool_use`, it must pick the right Python function and call it with the right arguments. Which two values does
    it need for that?
  options:
    - text: The `arguments` string of the `tool_use` block
      why: Some other APIs send arguments as a JSON string under that key. Claude's block has no such field.
    - text: The `input_schema` of the `tool_use` block
      why: The schema is part of your tool definition. The block carries values, and does not repeat the schema.
    - text: The `name` of the `tool_use` block
      correct: true
      why: >-
        `name` says which of your tools Claude chose.
    - text: The `input` of the `tool_use` block
      correct: true
      why: >-
        `input` is an object that holds the arguments, shaped by the tool's schema.
    - text: The `tool_choice` of the reply
      why: >-
        `tool_choice` is something you set on a request. A reply does not report Claude's choice that way.
  explanation: >-
    A `tool_use` block carries `name`, `input` and `id`. The first two tell you what to run. The `id` comes into
    play afterwards, as the result's `tool_use_id`.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: citation-rules-fade
  task: "1.1"
  skill: lifecycle
  scope: guide
  difficulty: medium
  scenario: research-system
  stem: |
    A research agent's system prompt sets strict citation rules. To save tokens, the loop passes `system` on the
    first request and leaves it off the later ones, which carry the tools and the full message list. Answers that
    need no tools follow the rules. Answers written after a search do not. What should the team change?
  options:
    - text: Shorten the search results to stop them crowding out `system`.
      why: The rules are not being diluted. After the first request they are not there at all.
    - text: Mark `system` with `cache_control` on the first request.
      why: Caching makes a repeated prefix cheaper. You still have to send that prefix each time.
    - text: Move the rules to the end of `system` and stress them.
      why: No wording helps when the prompt is absent from the request in which the answer is written.
    - text: Send the rules again with every later request, as on the first.
      correct: true
      why: >-
        The API keeps nothing between requests. The answer is written in the last request, which currently has
        no rules in it.
  explanation: >-
    Each request stands alone. It needs the system prompt, the tool definitions and the conversation so far.
  in_production: >-
    A message thread (beta) keeps `system` and `tools` on the server. That is opt-in for a hand-written loop, and
    the default in the Python SDK's tool runner.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/working-with-messages
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: double-charge
  task: "1.1"
  skill: lifecycle
  scope: guide
  difficulty: easy
  scenario: customer-support
  stem: |
    A support agent's run is logged below. The ticket system has one field, for the agent's conclusion.

    ```text
    reply 1  tool_use (list_charges)
      "Sorry about that. Checking now."
    result   two charges on 3 May
    reply 2  tool_use (get_charge)
      "You do seem to have paid twice."
    result   a hold, released on 5 May
    reply 3  end_turn
      "One was a hold. You paid once."
    ```

    Which rule picks the right text for this run and for others?
  options:
    - text: Take the text of the last reply that has `tool_use`.
      why: That text was written before its own call had run, so it cannot reflect the last result.
    - text: Join the text of all the replies, up to the one with `end_turn`.
      why: The field would then say both that the customer paid twice and that they paid once.
    - text: Use what the closing `end_turn` reply says, on its own.
      correct: true
      why: That reply was written with every result in view, and it is the one with which Claude finished.
    - text: Take the text of the first reply that follows a result.
      why: Here that is "You do seem to have paid twice", written while Claude was still asking for another tool.
  explanation: >-
    Text that accompanies a call is commentary on work in progress. It can be shown as a status line, but the
    answer is in the reply that ends the turn.
  in_production: An `end_turn` reply is occasionally empty, so check that there is text before you store it.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons

- id: second-tool-added
  task: "1.1"
  skill: lifecycle
  scope: guide
  difficulty: medium
  scenario: developer-productivity
  stem: |
    This assistant began with one tool, `search_code`. Last week `search_docs` was added to `TOOLS`. Both take a
    `query` and return a string.

    ```python
    def assist(task):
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
            results = [
                {"type": "tool_result", "tool_use_id": block.id,
                 "content": search_code(**block.input)}
                for block in reply.content if block.type == "tool_use"
            ]
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    What happens when Claude asks for `search_docs`?
  options:
    - text: Claude receives hits from the code, presented as the result of its call.
      correct: true
      why: The loop ignores `block.name`. The ids match, so the request is valid and the wrong data goes in unnoticed.
    - text: The call is routed to `search_docs`, going by the name in `TOOLS`.
      why: >-
        `messages.create` runs nothing. `TOOLS` holds descriptions, with no link to your functions.
    - text: Claude receives an error, since the loop has no handler with that name.
      why: Nothing looks the name up. `search_code` accepts the same `query`, so it runs without complaint.
    - text: The API returns a 400, since the result came from a different tool.
      why: The API checks that ids pair up. It cannot know which function produced the content.
  explanation: Claude's choice takes effect only if your code honours it. Dispatch on `block.name`.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works

- id: web-search-blocks
  task: "1.1"
  skill: lifecycle
  scope: beyond
  difficulty: medium
  scenario: research-system
  stem: |
    A research subagent uses Anthropic's `web_search` server tool. One reply has `stop_reason: "end_turn"` and
    these blocks:

    ```text
    server_tool_use
      id: srvtoolu_01, name: web_search
    web_search_tool_result
      tool_use_id: srvtoolu_01
    text
      "Three trials report the effect..."
    ```

    What should the application do with it?
  options:
    - text: Acknowledge `srvtoolu_01` with a `tool_result` that has no content.
      why: Server calls need no acknowledgement. Results are owed for `tool_use` blocks alone.
    - text: Take the text block as the subagent's answer, and send no further request.
      correct: true
      why: Anthropic ran the search inside the request, and Claude has already read the result and finished.
    - text: Copy the search result into a `tool_result` for `srvtoolu_01`.
      why: You never write a `tool_result` for a server tool. Its result is already in the assistant turn.
    - text: Send the reply back unchanged so that Claude can read the result.
      why: That is how you resume a `pause_turn`. This turn has ended, and the text was written from the result.
  explanation: >-
    Server tools run in a loop of their own on Anthropic's side. Your loop executes and answers `tool_use` blocks,
    and leaves `server_tool_use` blocks alone.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/server-tools

- id: supervisor-sign-off
  task: "1.1"
  skill: lifecycle
  scope: guide
  difficulty: hard
  scenario: customer-support
  stem: |
    A support agent makes ordinary Messages API requests, with no beta features. Claude asks for `issue_credit`
    with an amount that needs a supervisor's sign-off. Sign-off takes about half an hour, and Claude should tell
    the customer the outcome once it is known. How should the application handle the wait?
  options:
    - text: Store the reply's `id`, and send just that and the `tool_result` when the decision comes.
      why: An ordinary request has no stored conversation to refer to. It must carry the history itself.
    - text: Resend the messages every few minutes so that the pending `tool_use` does not expire.
      why: A call does not expire, and a request that leaves it unanswered is rejected.
    - text: Hold the HTTP connection open, and write the `tool_result` to it when the decision comes.
      why: The request finished when the reply arrived. A result always goes in a new request.
    - text: Save the conversation, and resend all of it with the `tool_result` once the outcome is known.
      correct: true
      why: >-
        The conversation lives in your application. Nothing on the API's side is waiting, so the next request
        can go whenever the result exists.
  explanation: >-
    Between two requests the loop's whole state is your `messages` list. That makes the gap between a call and its
    result a natural place for human approval.
  in_production: >-
    Message threads (beta) do let a request name the previous reply, but a thread lapses after a few idle minutes,
    so a long wait still needs your own copy.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/working-with-messages
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls

- id: after-model-upgrade
  task: "1.1"
  skill: lifecycle
  scope: beyond
  difficulty: medium
  scenario: developer-productivity
  stem: |
    This loop worked until the team moved to a model that thinks by default. Now the tools run as before, but many
    runs end in an `AttributeError`.

    ```python
    def review(task):
        messages = [{"role": "user", "content": task}]
        for _ in range(20):
            reply = client.messages.create(
                model=MODEL, max_tokens=4096,
                tools=TOOLS, messages=messages,
            )
            if reply.stop_reason == "end_turn":
                return reply.content[0].text
            if reply.stop_reason != "tool_use":
                raise RuntimeError(reply.stop_reason)
            messages.append({"role": "assistant", "content": reply.content})
            results = run_calls(reply)  # a tool_result for each call
            messages.append({"role": "user", "content": results})
        raise RuntimeError("Round limit reached")
    ```

    Which change fixes it?
  options:
    - text: Read the answer from `reply.content[1].text`, past the thinking.
      why: That assumes a thinking block is always there. A reply with just one text block would raise `IndexError`.
    - text: Drop the `thinking` blocks from each turn before appending it.
      why: >-
        The error comes from reading the newest reply, not from the history. Thinking blocks should go back
        unchanged.
    - text: Join every block whose `type` is `"text"` to form the answer.
      correct: true
      why: A reply can open with a `thinking` block, which has no `text`. Selecting by type works for every layout.
    - text: Add a branch that continues when `stop_reason` is `"thinking"`.
      why: There is no such stop reason. Thinking is a kind of content block within an ordinary reply.
  explanation: >-
    `content` is a list of typed blocks whose number and order vary. Select blocks by `type`, never by position.
  sources:
    - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
    - https://platform.claude.com/docs/en/build-with-claude/context-windows

- id: division-of-labour
  task: "1.1"
  skill: lifecycle
  scope: guide
  difficulty: easy
  scenario: research-system
  stem: |
    A research coordinator runs as a hand-written agentic loop on the Messages API, with tools for searching,
    fetching and note-taking, and the default `tool_choice`. Which two of these does Claude determine, rather than
    the application?
  options:
    - text: Which tool is requested after a search comes back thin
      correct: true
      why: Choosing the next step from the results so far is what makes the loop model-driven.
    - text: When enough has been gathered to write the answer
      correct: true
      why: Claude signals this by replying without a call, which gives `end_turn`.
    - text: Whether a requested fetch is really carried out
      why: Claude can only ask. Your code runs the call, or declines it and says so in the result.
    - text: Whether two calls in one reply run at the same time
      why: The API prescribes no execution order. Your code runs them together or in turn.
    - text: Which earlier results are present in the next request
      why: The application builds `messages`. Claude sees whatever it is sent.
  explanation: >-
    Claude decides what to ask for and when it has finished. The application owns execution, the history and the
    limits.
  sources:
    - https://platform.claude.com/docs/en/agents-and-tools/tool-use/how-tool-use-works
    - https://www.anthropic.com/engineering/building-effective-agents
