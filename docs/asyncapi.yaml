# Written by scripts/write_contract.py.
asyncapi: 3.0.0
info:
  title: studybus
  version: '1'
  description: The public subjects, from the side of studybus. bus.md explains them.
  license:
    name: MIT
defaultContentType: application/json
servers:
  bus:
    host: '{address}'
    protocol: nats
    variables:
      address:
        description: As in the nats_url of `studybus status --json`
channels:
  requests:
    address: studybus.v1.requests.{learner}
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      request:
        headers:
          type: object
          properties:
            Nats-Msg-Id:
              type: string
              description: learner/id
            traceparent:
              type: string
              description: The W3C trace context to continue
            Studybus-Depth:
              type: string
              pattern: ^[0-9]+$
              description: The sender's own depth in another chain
        payload:
          $ref: schemas/request.json
  events:
    address: studybus.v1.events.{learner}.{request}.{type}
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
      request:
        description: 'The request''s id: ^[A-Za-z0-9_-]{1,64}$'
      type:
        description: The event's type
    messages:
      accepted:
        payload:
          $ref: schemas/event.json#/$defs/Accepted
      agent:
        payload:
          $ref: schemas/event.json#/$defs/AgentStatus
      waiting:
        payload:
          $ref: schemas/event.json#/$defs/Waiting
      delta:
        payload:
          $ref: schemas/event.json#/$defs/Delta
      tool:
        payload:
          $ref: schemas/event.json#/$defs/ToolUsed
      approval:
        payload:
          $ref: schemas/event.json#/$defs/Approval
      artifact:
        payload:
          $ref: schemas/event.json#/$defs/ArtifactReady
      finished:
        payload:
          $ref: schemas/event.json#/$defs/Finished
  control:
    address: studybus.v1.control.{learner}.{request}
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
      request:
        description: 'The request''s id: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      control:
        payload:
          $ref: schemas/control.json
  replay:
    address: studybus.v1.replay.{learner}.{request}
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
      request:
        description: 'The request''s id: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      query:
        payload:
          $ref: schemas/replay.json
  add-document:
    address: studybus.v1.calls.{learner}.add-document
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      call:
        payload:
          $ref: schemas/calls.json#/properties/add-document
  upload-part:
    address: studybus.v1.calls.{learner}.upload-part
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      call:
        payload:
          $ref: schemas/calls.json#/properties/upload-part
  list-documents:
    address: studybus.v1.calls.{learner}.list-documents
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      call:
        payload:
          $ref: schemas/calls.json#/properties/list-documents
  search:
    address: studybus.v1.calls.{learner}.search
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      call:
        payload:
          $ref: schemas/calls.json#/properties/search
  list-threads:
    address: studybus.v1.calls.{learner}.list-threads
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      call:
        payload:
          $ref: schemas/calls.json#/properties/list-threads
  get-thread:
    address: studybus.v1.calls.{learner}.get-thread
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      call:
        payload:
          $ref: schemas/calls.json#/properties/get-thread
  answer:
    address: studybus.v1.calls.{learner}.answer
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      call:
        payload:
          $ref: schemas/calls.json#/properties/answer
  hand-in:
    address: studybus.v1.calls.{learner}.hand-in
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      call:
        payload:
          $ref: schemas/calls.json#/properties/hand-in
  list-cards:
    address: studybus.v1.calls.{learner}.list-cards
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      call:
        payload:
          $ref: schemas/calls.json#/properties/list-cards
  review-card:
    address: studybus.v1.calls.{learner}.review-card
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      call:
        payload:
          $ref: schemas/calls.json#/properties/review-card
  list-plans:
    address: studybus.v1.calls.{learner}.list-plans
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      call:
        payload:
          $ref: schemas/calls.json#/properties/list-plans
  tick-task:
    address: studybus.v1.calls.{learner}.tick-task
    parameters:
      learner:
        description: 'Whose material and history: ^[A-Za-z0-9_-]{1,64}$'
    messages:
      call:
        payload:
          $ref: schemas/calls.json#/properties/tick-task
  inbox:
    address: null
    description: The reply subject of a NATS request
    messages:
      events:
        headers:
          type: object
          properties:
            Studybus-More:
              type: string
              description: Set where the reply stopped short. Ask again with `after`
        payload:
          type: array
          items:
            $ref: schemas/event.json
      add-document:
        payload:
          $ref: schemas/replies.json#/properties/add-document
      upload-part:
        payload:
          $ref: schemas/replies.json#/properties/upload-part
      list-documents:
        payload:
          $ref: schemas/replies.json#/properties/list-documents
      search:
        payload:
          $ref: schemas/replies.json#/properties/search
      list-threads:
        payload:
          $ref: schemas/replies.json#/properties/list-threads
      get-thread:
        payload:
          $ref: schemas/replies.json#/properties/get-thread
      answer:
        payload:
          $ref: schemas/replies.json#/properties/answer
      hand-in:
        payload:
          $ref: schemas/replies.json#/properties/hand-in
      list-cards:
        payload:
          $ref: schemas/replies.json#/properties/list-cards
      review-card:
        payload:
          $ref: schemas/replies.json#/properties/review-card
      list-plans:
        payload:
          $ref: schemas/replies.json#/properties/list-plans
      tick-task:
        payload:
          $ref: schemas/replies.json#/properties/tick-task
      failure:
        payload:
          type: object
          required:
          - error
          properties:
            error:
              $ref: schemas/replies.json#/properties/error
operations:
  takeRequest:
    action: receive
    summary: Runs a request, once for each id
    channel:
      $ref: '#/channels/requests'
  reportEvent:
    action: send
    summary: Tells what happens to it, up to exactly one `finished`
    channel:
      $ref: '#/channels/events'
  takeControl:
    action: receive
    summary: Approves, denies or cancels
    channel:
      $ref: '#/channels/control'
  replayEvents:
    action: receive
    summary: Answers with the stored events
    channel:
      $ref: '#/channels/replay'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/events'
  add-document:
    action: receive
    summary: Adds a document, and answers once it is searchable. It needs one of `text`, `base64` and `parts`.
    channel:
      $ref: '#/channels/add-document'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/add-document'
      - $ref: '#/channels/inbox/messages/failure'
  upload-part:
    action: receive
    summary: Keeps a piece of a file that is too large for one message.
    channel:
      $ref: '#/channels/upload-part'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/upload-part'
      - $ref: '#/channels/inbox/messages/failure'
  list-documents:
    action: receive
    summary: Lists the documents.
    channel:
      $ref: '#/channels/list-documents'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/list-documents'
      - $ref: '#/channels/inbox/messages/failure'
  search:
    action: receive
    summary: Finds passages, the best first.
    channel:
      $ref: '#/channels/search'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/search'
      - $ref: '#/channels/inbox/messages/failure'
  list-threads:
    action: receive
    summary: Lists the threads, the latest first.
    channel:
      $ref: '#/channels/list-threads'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/list-threads'
      - $ref: '#/channels/inbox/messages/failure'
  get-thread:
    action: receive
    summary: Gives a thread's requests and their outcomes, the oldest first.
    channel:
      $ref: '#/channels/get-thread'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/get-thread'
      - $ref: '#/channels/inbox/messages/failure'
  answer:
    action: receive
    summary: Answers a quiz's question.
    channel:
      $ref: '#/channels/answer'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/answer'
      - $ref: '#/channels/inbox/messages/failure'
  hand-in:
    action: receive
    summary: Ends a timed exam, and gives its marks.
    channel:
      $ref: '#/channels/hand-in'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/hand-in'
      - $ref: '#/channels/inbox/messages/failure'
  list-cards:
    action: receive
    summary: Lists the cards.
    channel:
      $ref: '#/channels/list-cards'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/list-cards'
      - $ref: '#/channels/inbox/messages/failure'
  review-card:
    action: receive
    summary: Records how well a card was recalled.
    channel:
      $ref: '#/channels/review-card'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/review-card'
      - $ref: '#/channels/inbox/messages/failure'
  list-plans:
    action: receive
    summary: Lists the current plans, the soonest exam first.
    channel:
      $ref: '#/channels/list-plans'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/list-plans'
      - $ref: '#/channels/inbox/messages/failure'
  tick-task:
    action: receive
    summary: Ticks a plan's task, or takes the tick back.
    channel:
      $ref: '#/channels/tick-task'
    reply:
      channel:
        $ref: '#/channels/inbox'
      messages:
      - $ref: '#/channels/inbox/messages/tick-task'
      - $ref: '#/channels/inbox/messages/failure'
