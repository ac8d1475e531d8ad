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
