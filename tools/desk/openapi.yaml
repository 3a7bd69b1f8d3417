openapi: 3.1.0
info:
  title: The Lootworks desk
  version: "1"
  description: |
    Orders for shops, and the API behind the staff's pages. `x-roles` lists the roles that may call
    an endpoint. Times are ISO 8601 in UTC. Any text may come from a player, so show it as text.

    A field that an endpoint does not know is refused. After a 503 or no answer, send the same
    request again: every change is made once for its id.
servers: [{url: /}]
security: [{token: []}, {session: []}]

paths:
  /v1/orders:
    post:
      summary: Place an order
      description: A 2xx answer means that all of it is durable, and will be paid once. An order with a bad line pays nothing, and the error names the line.
      x-roles: [shop, admin]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewOrder"}}}}
      responses:
        "200": {description: It was placed or refunded before., content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}
        "201": {description: It is placed., content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/orders/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: Read an order's state
      x-roles: [shop, support, analyst, admin]
      responses:
        "200": {description: The order., content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/orders/{id}/refund:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Take an order back
      description: What was spent becomes a debt. An order that has not come yet will never be paid.
      x-roles: [shop, admin]
      requestBody: {content: {application/json: {schema: {type: object, properties: {reason: {type: string}}}}}}
      responses:
        "200": {description: All that can be taken back is., content: {application/json: {schema: {$ref: "#/components/schemas/Refund"}}}}
        "202": {description: The refund is recorded. The desk will take back the rest by itself., content: {application/json: {schema: {$ref: "#/components/schemas/Refund"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/tebex:
    post:
      summary: Take one of Tebex's webhooks
      security: [{tebex: []}]
      x-roles: []
      requestBody: {required: true, content: {application/json: {schema: {type: object}}}}
      responses:
        "200": {description: The webhook's id., content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}}
        default: {$ref: "#/components/responses/Error"}

  /v1/session:
    post:
      summary: Sign in, for 12 hours
      security: []
      x-roles: []
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [token], properties: {token: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Session"}
        default: {$ref: "#/components/responses/Error"}
    get:
      summary: Who is calling
      x-roles: [support, analyst, admin]
      responses:
        "200": {$ref: "#/components/responses/Session"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Sign out
      x-roles: [support, analyst, admin]
      responses:
        "200": {description: The session has ended., content: {application/json: {schema: {type: object, properties: {}}}}}
        default: {$ref: "#/components/responses/Error"}

  /v1/search:
    get:
      summary: Find a name, UUID, order, request, case, delivery or item serial
      x-roles: [support, analyst, admin]
      parameters: [{name: q, in: query, required: true, schema: {type: string}}]
      responses:
        "200": {description: At most 20 hits., content: {application/json: {schema: {$ref: "#/components/schemas/Hits"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/trace:
    get:
      summary: What led to an id, and what came of it
      x-roles: [support, analyst, admin]
      parameters: [{name: id, in: query, required: true, schema: {type: string}}]
      responses:
        "200": {description: Oldest first., content: {application/json: {schema: {$ref: "#/components/schemas/Trace"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/players/{player}:
    parameters: [{$ref: "#/components/parameters/player"}]
    get:
      summary: A player's holdings in each realm, debts, waiting deliveries and cases
      x-roles: [support, analyst, admin]
      responses:
        "200": {description: The player., content: {application/json: {schema: {$ref: "#/components/schemas/Player"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/players/{player}/timeline:
    parameters: [{$ref: "#/components/parameters/player"}]
    get:
      summary: What happened to a player, newest first
      x-roles: [support, analyst, admin]
      parameters:
        - {$ref: "#/components/parameters/from"}
        - {$ref: "#/components/parameters/to"}
        - {$ref: "#/components/parameters/realm"}
        - {$ref: "#/components/parameters/worker"}
        - {$ref: "#/components/parameters/actor"}
        - {$ref: "#/components/parameters/crate"}
        - {name: item, in: query, description: Part of an item's name., schema: {type: string}}
        - {$ref: "#/components/parameters/cursor"}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/Timeline"}}}}
        default: {$ref: "#/components/responses/Error"}

  /v1/give:
    post:
      summary: Give a player the lines of an order
      x-roles: [support, admin]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Change"
              required: [player, lines]
              properties:
                player: {type: string}
                realm: {type: string}
                lines: {$ref: "#/components/schemas/Lines"}
      responses: &action
        "200": {$ref: "#/components/responses/Action"}
        "202": {$ref: "#/components/responses/Action"}
        default: {$ref: "#/components/responses/Error"}
  /v1/take:
    post:
      summary: Take from one of a player's balances
      x-roles: [support, admin]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Change"
              required: [player, ledger, amount]
              properties:
                player: {type: string}
                realm: {type: string}
                ledger: {enum: [coins, fragments, keys]}
                crate: {type: string, description: For keys.}
                amount: {type: number}
      responses: *action
  /v1/undo:
    post:
      summary: Undo a give, take, set, import, order or compensation by its id
      x-roles: [support, admin]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Change"
              required: [target]
              properties:
                target: {type: string, description: The request id or order id to undo.}
                player: {type: string, description: Only this player's part.}
      responses: *action
  /v1/compensations:
    post:
      summary: Give to everyone who opened a crate, or played, in a period
      description: It has one id, so one undo takes all of it back.
      x-roles: [support, admin]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Change"
              required: [from, to, lines]
              properties:
                from: {type: string, description: "A date or a time, and not an age."}
                to: {type: string, description: In the past.}
                crate: {type: string, description: Only those who opened it.}
                server: {type: string}
                realm: {type: string}
                lines: {$ref: "#/components/schemas/Lines"}
      responses: *action

  /v1/cases:
    get:
      summary: The cases that wait for staff, oldest first
      x-roles: [support, admin]
      parameters: [{$ref: "#/components/parameters/cursor"}]
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/Cases"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/cases/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: A case, with its evidence and the suggested outcome
      x-roles: [support, admin]
      responses:
        "200": {description: The case., content: {application/json: {schema: {$ref: "#/components/schemas/CaseDetails"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/cases/{id}/resolve:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Close a case
      x-roles: [support, admin]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Change"
              required: [resolution]
              properties:
                resolution: {enum: [pay, received, discard]}
                player: {type: string, description: "Whom to pay, if the case is about no player."}
      responses: *action
  /v1/approvals:
    get:
      summary: The actions that wait for a second person, and the caller's own limits
      x-roles: [support, admin]
      parameters: [{$ref: "#/components/parameters/cursor"}]
      responses:
        "200": {description: Oldest first., content: {application/json: {schema: {$ref: "#/components/schemas/Approvals"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/approvals/{id}/approve:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Approve somebody else's action, and carry it out
      x-roles: [support, admin]
      requestBody: &note {content: {application/json: {schema: {type: object, properties: {note: {type: string}}}}}}
      responses: *action
  /v1/approvals/{id}/reject:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Reject an action, or withdraw one's own
      x-roles: [support, admin]
      requestBody: *note
      responses: *action

  /v1/economy:
    get:
      summary: Sources and sinks over time, top earners, and observed against published odds
      x-roles: [analyst, admin]
      parameters: &period
        - {$ref: "#/components/parameters/from"}
        - {$ref: "#/components/parameters/to"}
        - {$ref: "#/components/parameters/realm"}
      responses:
        "200": {description: By default for the last 7 days., content: {application/json: {schema: {$ref: "#/components/schemas/Economy"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/economy/outliers:
    get:
      summary: Players who stand out, each with why
      x-roles: [analyst, admin]
      parameters: *period
      responses:
        "200": {description: By default for the last 7 days., content: {application/json: {schema: {$ref: "#/components/schemas/Outliers"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/economy/balances:
    get:
      summary: The highest balances of coins and of fragments
      x-roles: [analyst, admin]
      parameters: [{$ref: "#/components/parameters/realm"}]
      responses:
        "200": {description: Highest first., content: {application/json: {schema: {$ref: "#/components/schemas/Balances"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/exports/audit.csv:
    get:
      summary: The audit log as CSV, in which no cell is a formula
      x-roles: [analyst, admin]
      parameters:
        - {$ref: "#/components/parameters/from"}
        - {$ref: "#/components/parameters/to"}
        - {$ref: "#/components/parameters/realm"}
        - {$ref: "#/components/parameters/worker"}
        - {$ref: "#/components/parameters/actor"}
        - {$ref: "#/components/parameters/crate"}
        - {name: player, in: query, schema: {type: string}}
      responses:
        "200": {description: "With no player and no `from`, the last day.", content: {text/csv: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}

  /v1/events:
    get:
      summary: Boosters, crates and their stock
      x-roles: [support, analyst, admin]
      responses:
        "200": {description: As they are now., content: {application/json: {schema: {$ref: "#/components/schemas/Events"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/boosters:
    post:
      summary: Start a booster
      x-roles: [admin]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Change"
              required: [booster, multiplier, duration]
              properties:
                booster: {$ref: "#/components/schemas/BoostTarget"}
                multiplier: {type: number}
                duration: {type: string, examples: [90m, 48h, 7d]}
                starts: {type: string, description: By default now.}
                player: {type: string, description: By default everyone.}
                realm: {type: string}
                crate: {type: string}
                name: {type: string}
      responses: *action
  /v1/boosters/{id}/end:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: End a booster early
      x-roles: [admin]
      requestBody: &change {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Change"}}}}
      responses: *action
  /v1/crates/{id}/pause:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Pause a crate
      x-roles: [admin]
      requestBody: *change
      responses: *action
  /v1/crates/{id}/resume:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Resume a crate
      x-roles: [admin]
      requestBody: *change
      responses: *action

  /v1/health:
    get:
      summary: What `lootworks doctor` and `lootworks status` know
      x-roles: [support, analyst, admin]
      responses:
        "200": {description: Also when something is wrong., content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/odds:
    get:
      summary: The odds of every crate, for players
      description: It is 404 unless the setting desk.public-odds is on.
      security: []
      x-roles: []
      responses:
        "200": {description: A new player's odds., content: {application/json: {schema: {$ref: "#/components/schemas/Odds"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/openapi.yaml:
    get:
      summary: This file
      security: []
      x-roles: []
      responses:
        "200": {description: This file., content: {application/yaml: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /readyz:
    get:
      summary: Whether this desk can reach the mailbox worker
      security: []
      x-roles: []
      responses:
        "200": {description: It can., content: {application/json: {schema: {type: object, properties: {ready: {type: boolean}}}}}}
        default: {$ref: "#/components/responses/Error"}
  /{file}:
    parameters: [{name: file, in: path, required: true, schema: {type: string}}]
    get:
      summary: The pages. "/" is the staff's, and "/odds" the public one.
      security: []
      x-roles: []
      responses:
        "200": {description: A page or a part of one., content: {"*/*": {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
    session: {type: apiKey, in: cookie, name: __Host-lootworks, description: Every request but a GET also needs the header X-CSRF-Token.}
    tebex: {type: apiKey, in: header, name: X-Signature}

  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    player: {name: player, in: path, required: true, description: A UUID or a name., schema: {type: string}}
    from: {name: from, in: query, description: "2027-03-01, 2027-03-01T18:30, or an age: 90m, 12h, 7d.", schema: {type: string}}
    to: {name: to, in: query, description: As `from`. A date includes that day., schema: {type: string}}
    realm: {name: realm, in: query, schema: {type: string}}
    worker: {name: worker, in: query, schema: {type: string}}
    actor: {name: actor, in: query, schema: {type: string}}
    crate: {name: crate, in: query, schema: {type: string}}
    cursor: {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}

  responses:
    Error:
      description: |
        400 malformed, 401 no valid token, 403 wrong role, 404 not found, 405 wrong method,
        409 the id was used for something else or the value is in use, 413 too large, 415 not JSON,
        421 wrong host, 422 a worker refused it, 429 too many requests, 503 try again.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [code, message]
                properties:
                  code: {type: string, description: "Stable, for programs."}
                  message: {type: string}
                  line: {type: integer, description: "The order's line that is at fault, from 1."}
    Session:
      description: The caller.
      content:
        application/json:
          schema:
            type: object
            required: [name, role, limits, csrf_token]
            properties:
              name: {type: string}
              role: {enum: [support, analyst, admin]}
              limits: {$ref: "#/components/schemas/Allowances"}
              csrf_token: &optional {type: [string, "null"]}
    Action:
      description: The change. The status is 202 if it waits for approval.
      content: {application/json: {schema: {$ref: "#/components/schemas/Action"}}}

  schemas:
    NewOrder:
      type: object
      required: [id, player, lines]
      properties:
        id: {type: string, maxLength: 180}
        player: {type: string, description: "A name, or a UUID with or without dashes."}
        name: {type: string, description: "Beside a UUID: the name that {player} stands for in commands."}
        realm: {type: string}
        reason: {type: string}
        lines: {$ref: "#/components/schemas/Lines"}
      examples: [{id: web-1, player: Notch, lines: [{keys: vote, amount: 3}]}]
    Lines: {type: array, minItems: 1, maxItems: 100, items: {$ref: "#/components/schemas/Line"}}
    Line:
      description: It has exactly one of keys, coins, fragments, item, material, skill, booster, command, xp and money. A number may be given as text.
      type: object
      properties:
        keys: {type: string, description: A crate. With `amount`.}
        coins: &count {type: [integer, string]}
        fragments: {type: [number, string]}
        item: {type: string, description: A custom item. With `amount` and `level`.}
        material: {type: string, description: "A plain item. With `amount`, `name`, `lore` and `enchantments`."}
        skill: {type: string, description: Raises the skill to `level`.}
        booster: {$ref: "#/components/schemas/BoostTarget", description: "With `multiplier`, `duration`, `for`, `crate` and `name`."}
        command: {type: string, description: "For the console. {player} and {uuid} are filled in."}
        xp: *count
        money: *count
        amount: *count
        level: *count
        name: {type: string}
        lore: &texts {type: array, items: {type: string}}
        enchantments: {type: object, additionalProperties: *count}
        multiplier: {type: [number, string]}
        duration: {type: string, examples: [90m, 48h, 7d]}
        for: {enum: [player, realm, network], default: player}
        crate: {type: string}
        quantity: {type: [integer, string], description: Multiplies the line.}
    BoostTarget: {enum: [fragments, coins, scrap, rare]}
    Receipt:
      type: object
      required: [id, request_id, state, repeated]
      properties:
        id: {type: string}
        request_id: &requestId {type: string, description: The id in the audit log. It differs from the shop's if another shop used that first.}
        state: {enum: [accepted, waiting, refunded], description: It waits if nobody has joined under the name.}
        repeated: {type: boolean}
    Order:
      type: object
      required: [id, request_id, state, disputed, parts, deliveries, cases, refund]
      properties:
        id: {type: string}
        request_id: *requestId
        state:
          enum: [paying, waiting, paid, case, refunding, refunded]
          description: It is paid once each line is in a balance or in the player's mailbox.
        disputed: {type: boolean}
        parts:
          description: One for each request that added lines under this id.
          type: array
          items:
            type: object
            properties:
              player: *optional
              name: *optional
              realm: *optional
              lines: {type: array, items: {$ref: "#/components/schemas/Line"}}
              placed_at: {type: string}
              actor: {type: string}
        deliveries: {type: array, items: {type: object, properties: {id: {type: string}, state: {enum: [pending, held, in_doubt, ended]}}}}
        cases: *texts
        refund: {type: [object, "null"], properties: {at: {type: string}, actor: {type: string}, reason: {type: string}}}
    Refund:
      type: object
      required: [id, request_id, state, placed, details]
      properties:
        id: {type: string}
        request_id: *requestId
        state: {enum: [refunding, refunded]}
        placed: {type: boolean, description: False if no order with this id had come.}
        details: *texts

    Change:
      description: What every change by staff has.
      type: object
      properties:
        id: {type: string, description: 'Makes a retry safe. "staff-" is put before it. By default it is random.'}
        reason: {type: string, description: "Required, except in a preview."}
        preview: {type: boolean, description: "Says what would happen, and changes nothing."}
    Action:
      type: object
      required: [id, kind, state, summary, details, needs_approval, actor]
      properties:
        id: {type: string, description: Send a preview's id with the change itself. An undo takes it as its target.}
        kind: {type: string}
        state: {enum: [preview, pending, approved, done, rejected, failed], description: An approved action was cut short. Approve it again to finish it.}
        summary: {type: string}
        details: *texts
        needs_approval: {type: boolean}
        actor: {type: string}
        reason: *optional
        player: *optional
        requested_at: *optional
        decided_by: *optional
        note: {type: [string, "null"], description: "Why it waits, was rejected or failed."}
    Allowances: {type: object, description: By unit., additionalProperties: {type: number}}
    Approvals:
      type: object
      required: [approvals, next, limits, used]
      properties:
        approvals: {type: array, items: {$ref: "#/components/schemas/Action"}}
        next: *optional
        limits: {$ref: "#/components/schemas/Allowances"}
        used: {$ref: "#/components/schemas/Allowances"}

    Hits:
      type: object
      required: [hits]
      properties:
        hits:
          type: array
          items:
            type: object
            properties:
              kind: {enum: [player, order, request, case, delivery, serial, encounter]}
              id: {type: string}
              player: *optional
              name: *optional
              at: *optional
              sentence: *optional
    Event:
      type: object
      required: [at, sentence]
      properties:
        at: {type: string}
        sentence: {type: string}
        worker: *optional
        command: *optional
        outcome: *optional
        refusal: *optional
        subject: *optional
        request_id: *optional
        order_id: *optional
        actor: *optional
        realm: *optional
        server: *optional
        name: *optional
        undo: {type: [string, "null"], description: The id that undoes this change.}
        trace: {type: [string, "null"], description: An id for /v1/trace.}
    Timeline:
      type: object
      required: [events, next]
      properties:
        player: *optional
        name: *optional
        next: *optional
        events: &events {type: array, items: {$ref: "#/components/schemas/Event"}}
    Trace:
      type: object
      required: [id, events]
      properties:
        id: {type: string}
        total: {type: integer}
        events: *events
        deliveries: &endings {type: array, items: {type: object, properties: {id: {type: string}, state: {type: string}, detail: *optional, since: *optional}}}
        cases: *endings
        items: *endings
    Player:
      type: object
      required: [player, name, online, holdings, debts, deliveries, cases, problems]
      properties:
        player: {type: string}
        name: *optional
        online: {type: [object, "null"], properties: {server: {type: string}, realm: *optional}}
        holdings: &balances
          type: array
          items:
            type: object
            properties:
              ledger: {type: string}
              id: {type: [string, "null"], description: A crate or a skill.}
              realm: {type: [string, "null"], description: Null if all realms share it.}
              amount: {type: number}
        debts: *balances
        deliveries:
          type: array
          items:
            type: object
            properties:
              id: {type: string}
              state: {enum: [pending, held, in_doubt]}
              realm: *optional
              goods: *texts
              reason: *optional
              since: {type: string}
              case: *optional
        cases: {type: array, items: {$ref: "#/components/schemas/Case"}}
        problems: {type: array, items: {type: string}, description: What could not be read.}
    Case:
      type: object
      required: [id, kind, subject, opened_at, cause, suggestion]
      properties:
        id: {type: string}
        kind: {enum: [goods, delivery, command, paid_twice]}
        subject: {type: string}
        player: *optional
        name: *optional
        realm: *optional
        server: *optional
        opened_at: {type: string}
        cause: {type: object, properties: {code: {type: string}, message: {type: string}}}
        suggestion:
          type: object
          properties:
            resolution: {enum: [pay, received, discard, null], description: Null if staff must first look at something.}
            why: {type: string}
    Cases:
      type: object
      required: [cases, next]
      properties:
        cases: {type: array, items: {$ref: "#/components/schemas/Case"}}
        next: *optional
        partial: {type: boolean}
    CaseDetails:
      type: object
      required: [case, goods, evidence]
      properties:
        case: {$ref: "#/components/schemas/Case"}
        goods: *texts
        evidence: *events

    Economy:
      type: object
      required: [currencies, odds]
      properties:
        from: {type: string}
        to: {type: string}
        bucket_ms: {type: integer}
        currencies:
          type: array
          items:
            type: object
            properties:
              name: {type: string, examples: [coins, keys/vote]}
              in: &number {type: number}
              out: *number
              series: {type: array, items: {type: object, properties: {at: {type: string}, in: *number, out: *number}}}
              reasons: {type: array, items: {type: object, properties: {reason: {type: string}, in: *number, out: *number}}}
              top_earners: {type: array, items: {type: object, properties: {player: {type: string}, name: *optional, earned: *number, by_play: *number}}}
        odds:
          type: array
          items:
            type: object
            properties:
              worker: {type: string}
              purpose: {type: string}
              throws: {type: integer}
              implausible: {type: boolean}
              outcomes:
                type: array
                items: {type: object, properties: {label: {type: string}, hits: {type: integer}, published: *number, observed: *number, low: *number, high: *number, implausible: {type: boolean}}}
    Outliers:
      type: object
      required: [players]
      properties:
        from: {type: string}
        to: {type: string}
        players:
          type: array
          items:
            type: object
            properties:
              kind: {enum: [earning_rate, luck, transfer_ring, repeated_serial]}
              player: {type: string}
              name: *optional
              why: {type: string}
              trace: *optional
              others: {type: array, items: {type: object, properties: {player: {type: string}, name: *optional}}}
    Balances:
      type: object
      required: [ledgers]
      properties:
        ledgers:
          type: array
          items:
            type: object
            properties:
              ledger: {type: string}
              problem: {type: [string, "null"], description: "Why it has no list, such as that it needs a realm."}
              top: {type: array, items: {type: object, properties: {player: {type: string}, name: *optional, realm: *optional, amount: *number}}}

    Events:
      type: object
      required: [boosters, crates, realms]
      properties:
        problem: {type: string, description: Why some boosters may be missing.}
        realms: *texts
        skills: *texts
        items: {type: array, items: {type: string}, description: The first 256 custom items.}
        boosters:
          type: array
          items:
            type: object
            properties:
              id: {type: string}
              booster: {$ref: "#/components/schemas/BoostTarget"}
              multiplier: *number
              starts_at: {type: string}
              ends_at: {type: string}
              realm: *optional
              crate: *optional
              name: *optional
        crates:
          type: array
          items:
            type: object
            properties:
              id: {type: string}
              name: {type: string}
              paused: {type: boolean}
              closed: {type: boolean}
              opens_at: *optional
              closes_at: *optional
              stock: {type: array, items: {type: object, properties: {reward: {type: string}, limit: {type: integer}, left: {type: integer}}}}
    Odds:
      type: object
      required: [crates]
      properties:
        crates:
          type: array
          items:
            type: object
            properties:
              id: {type: string}
              name: {type: string}
              rewards: {type: array, items: {type: object, properties: {id: {type: string}, name: {type: string}, chance: {type: number, description: From 0 to 1.}}}}
    Health:
      type: object
      required: [healthy, checks, workers]
      properties:
        healthy: {type: boolean}
        checks:
          type: array
          items: {type: object, properties: {name: {type: string}, state: {enum: [ok, warning, problem]}, message: {type: string}, advice: *optional}}
        workers:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              instances: {type: integer}
              ready: {type: integer}
              lag: {type: [integer, "null"], description: Commands that wait.}
              problems: *texts
