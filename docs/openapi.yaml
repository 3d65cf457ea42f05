openapi: 3.1.0
info:
  title: pollerd
  version: "1"
  description: >-
    HTTP/1.1 on the Unix socket /run/pollerd/pollerd.sock. Whoever can connect may GET. POST is for root and the
    daemon's own user. socket.md and events.md explain the meanings and the limits.
servers:
  - url: http://localhost

paths:
  /v1/status:
    get:
      operationId: getStatus
      summary: The daemon's version, counts, sinks, budgets and holds
      responses:
        "200":
          description: The status
          content: { application/json: { schema: { $ref: "#/components/schemas/Status" } } }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds:
    get:
      operationId: listFeeds
      summary: The snapshots, without their data
      parameters:
        - name: state
          in: query
          description: Only the feeds in any of these
          schema: { type: array, items: { enum: [ok, failing, pending, paused, stale, alert] } }
        - { name: search, in: query, description: Only the feeds whose name has this, schema: { type: string } }
        - { name: offset, in: query, schema: { type: integer, minimum: 0 } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1 } }
      responses:
        "200":
          description: The feeds
          content:
            application/json:
              schema:
                type: object
                required: [feeds, total]
                properties:
                  feeds: { type: array, items: { $ref: "#/components/schemas/Feed" } }
                  total: { type: integer, description: How many there are before `offset` and `limit` }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds/{feed}:
    get:
      operationId: getSnapshot
      summary: A feed's snapshot, now or at a past time
      parameters:
        - $ref: "#/components/parameters/feed"
        - { name: at, in: query, schema: { $ref: "#/components/schemas/When" } }
      responses:
        "200": { $ref: "#/components/responses/Snapshot" }
        "404": { $ref: "#/components/responses/Problem", description: No such feed }
        "410": { $ref: "#/components/responses/Problem", description: No snapshot of that time is kept }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds/{feed}/data:
    get:
      operationId: getData
      summary: A feed's data alone
      parameters:
        - $ref: "#/components/parameters/feed"
      responses:
        "200": { $ref: "#/components/responses/Value" }
        "404": { $ref: "#/components/responses/Problem", description: "No such feed, or no data yet" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds/{feed}/data/{pointer}:
    get:
      operationId: getValue
      summary: One value of a feed's data
      parameters:
        - $ref: "#/components/parameters/feed"
        - name: pointer
          in: path
          required: true
          description: A JSON Pointer less its first slash. A keyed list takes KEY=VALUE or an index.
          schema: { type: string, examples: [rates/USD, items/id=1015/rank] }
      responses:
        "200": { $ref: "#/components/responses/Value" }
        "404": { $ref: "#/components/responses/Problem", description: No such feed or value }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds/{feed}/history:
    get:
      operationId: getHistory
      summary: A point for each time that a value became different
      parameters:
        - $ref: "#/components/parameters/feed"
        - { name: path, in: query, description: A pointer or a singular JSONPath, schema: { type: string } }
        - { name: since, in: query, schema: { $ref: "#/components/schemas/When" } }
        - { name: until, in: query, schema: { $ref: "#/components/schemas/When" } }
      responses:
        "200":
          description: The points, oldest first
          content:
            application/json:
              schema:
                type: object
                required: [points]
                properties:
                  points:
                    type: array
                    items:
                      type: object
                      required: [time]
                      properties:
                        time: { $ref: "#/components/schemas/Time" }
                        value: { description: Absent if the path went missing }
                        break: { const: true, description: "The feed started afresh, so earlier points are of other data" }
                  next: { $ref: "#/components/schemas/Time", description: "If cut short, the `since` of the rest" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds/{feed}/curves:
    get:
      operationId: getCurves
      summary: Numbers over time, thinned if there are many, with their units and levels
      parameters:
        - $ref: "#/components/parameters/feed"
        - name: path
          in: query
          description: Each a pointer or a singular JSONPath
          schema: { type: array, maxItems: 16, items: { type: string } }
        - name: choose
          in: query
          description: With no path, how many numbers the daemon chooses
          schema: { type: integer, minimum: 1, maximum: 16, default: 1 }
        - { name: since, in: query, schema: { $ref: "#/components/schemas/When" } }
        - { name: until, in: query, schema: { $ref: "#/components/schemas/When" } }
        - name: limit
          in: query
          description: About the most versions to read. More than 10000 counts as 10000
          schema: { type: integer, minimum: 1, default: 500 }
      responses:
        "200":
          description: A curve for each path, or none if the feed had no data
          content:
            application/json:
              schema:
                type: object
                required: [curves, thinned]
                properties:
                  thinned: { type: boolean, description: Whether some versions were passed over }
                  curves:
                    type: array
                    items:
                      type: object
                      required: [path, levels, points]
                      properties:
                        path: { type: string }
                        unit: { type: string }
                        levels: { type: array, items: { type: number } }
                        points:
                          type: array
                          items:
                            type: object
                            required: [time]
                            properties:
                              time: { $ref: "#/components/schemas/Time" }
                              value: { type: number, description: Absent while there was no number }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds/{feed}/diff:
    get:
      operationId: getDiff
      summary: What differs between two versions, by the feed's keys and with no threshold
      parameters:
        - $ref: "#/components/parameters/feed"
        - { name: since, in: query, schema: { $ref: "#/components/schemas/When" } }
        - { name: until, in: query, schema: { $ref: "#/components/schemas/When" } }
        - { name: all, in: query, description: Also compare quiet values, schema: { type: boolean } }
      responses:
        "200":
          description: The times of the two versions, by default the last two, and the changes
          content:
            application/json:
              schema:
                type: object
                required: [from, to, changes]
                properties:
                  from: { $ref: "#/components/schemas/Time" }
                  to: { $ref: "#/components/schemas/Time" }
                  changes: { type: array, items: { $ref: "#/components/schemas/Change" } }
        "410": { $ref: "#/components/responses/Problem", description: No version from `until` is kept }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds/{feed}/marks:
    get:
      operationId: getMarks
      summary: For each config key that decides the feed's data, short digests of its values
      parameters:
        - $ref: "#/components/parameters/feed"
      responses:
        "200":
          description: The digests, by key. They are only for comparing
          content:
            application/json:
              schema: { type: object, additionalProperties: { type: array, items: { type: string } } }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds/{feed}/artwork/{id}:
    get:
      operationId: getArtwork
      summary: A music item's cover
      parameters:
        - $ref: "#/components/parameters/feed"
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: The image
          content: { image/jpeg: {}, image/png: {}, image/gif: {}, image/webp: {}, image/avif: {} }
        "404": { $ref: "#/components/responses/Problem", description: No such feed or artwork }
        "502": { $ref: "#/components/responses/Problem", description: The image's server failed }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds/{feed}/refresh:
    post:
      operationId: refreshFeed
      summary: Poll now, and answer once the poll is stored, whether it failed or not
      parameters:
        - $ref: "#/components/parameters/feed"
      responses:
        "200": { $ref: "#/components/responses/Snapshot" }
        "429": { $ref: "#/components/responses/Problem", description: A Retry-After or a spent budget forbids it }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds/{feed}/pause:
    post:
      operationId: pauseFeed
      summary: Stop polling, across restarts too
      parameters:
        - $ref: "#/components/parameters/feed"
      responses:
        "200": { $ref: "#/components/responses/Snapshot" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds/{feed}/resume:
    post:
      operationId: resumeFeed
      summary: Poll a paused feed again
      parameters:
        - $ref: "#/components/parameters/feed"
      responses:
        "200": { $ref: "#/components/responses/Snapshot" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/feeds/{feed}/reset:
    post:
      operationId: resetFeed
      summary: Erase a feed's data, history and baselines, but not its events
      parameters:
        - $ref: "#/components/parameters/feed"
      responses:
        "200": { $ref: "#/components/responses/Snapshot" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/events:
    get:
      operationId: getEvents
      summary: "A page of events, or with `Accept: text/event-stream` a stream"
      parameters:
        - name: after
          in: query
          description: Only higher ids. By default a page starts at the oldest kept, and a stream now.
          schema: { type: integer, minimum: 0 }
        - { name: since, in: query, schema: { $ref: "#/components/schemas/When" } }
        - { name: feed, in: query, schema: { type: array, items: { type: string } } }
        - { name: type, in: query, schema: { type: array, items: { $ref: "#/components/schemas/EventType" } } }
        - { name: limit, in: query, description: More than 1000 counts as 1000, schema: { type: integer, minimum: 1 } }
        - name: wait
          in: query
          description: How long to hold the request while there is no event, up to an hour.
          schema: { type: string, examples: [60s] }
        - { name: store, in: query, description: The store that `after` is from, schema: { type: string } }
        - { name: Last-Event-ID, in: header, description: Overrides `after`, schema: { type: integer, minimum: 0 } }
      responses:
        "200":
          description: The events, oldest first. In a stream, each has its `id`, and an Event as its `data`.
          content:
            application/json:
              schema:
                type: object
                required: [events, next, store]
                properties:
                  events: { type: array, items: { $ref: "#/components/schemas/Event" } }
                  next: { type: integer, description: "The `after` of the next page, past any events that were left out" }
                  store: { type: string }
            text/event-stream: {}
        "410":
          $ref: "#/components/responses/Problem"
          description: Events were pruned, `after` is past the newest, or the store is another
        default: { $ref: "#/components/responses/Problem" }

  /v1/translate:
    get:
      operationId: translate
      summary: Translate a text through the configured translator
      parameters:
        - { name: text, in: query, required: true, schema: { type: string } }
        - { name: to, in: query, required: true, schema: { type: string, examples: [fr] } }
        - { name: from, in: query, description: Detected by default, schema: { type: string } }
      responses:
        "200":
          description: The translation
          content:
            application/json:
              schema:
                type: object
                required: [text, from, to, cached]
                properties:
                  text: { type: string }
                  from: { type: [string, "null"] }
                  to: { type: string }
                  cached: { type: boolean }
        "502": { $ref: "#/components/responses/Problem", description: The translator failed }
        default: { $ref: "#/components/responses/Problem" }

  /v1/sinks/{sink}/test:
    post:
      operationId: testSink
      summary: Send a sink one message now
      parameters:
        - { name: sink, in: path, required: true, schema: { type: string } }
        - name: event
          in: query
          description: A past event's id. By default the latest that the sink wants, or else a sample
          schema: { type: integer, minimum: 1 }
        - { name: dry_run, in: query, description: Only make the message, schema: { type: boolean } }
      responses:
        "200":
          description: The message, and the receiver's answer whether it took it or not
          content:
            application/json:
              schema:
                type: object
                required: [sink, subject, event_id, wanted, message, taken, answer]
                properties:
                  sink: { type: string }
                  subject: { enum: [event, sample, digest] }
                  event_id: { type: [integer, "null"] }
                  wanted: { type: boolean, description: False if the sink's filters would leave the event out }
                  message: { type: string, description: "As it leaves pollerd, with secrets masked" }
                  taken: { type: [boolean, "null"], description: Null in a dry run }
                  answer: { type: [string, "null"] }
        default: { $ref: "#/components/responses/Problem" }

  /v1/reload:
    post:
      operationId: reload
      summary: Read the config again
      responses:
        "200":
          description: How many feeds there are now, and how many the edit touched
          content:
            application/json:
              schema:
                type: object
                required: [feeds, added, changed, removed, warnings]
                properties:
                  feeds: { type: integer }
                  added: { type: integer }
                  changed: { type: integer }
                  removed: { type: integer }
                  warnings: { type: array, items: { type: string } }
        "422": { $ref: "#/components/responses/Problem", description: The old config keeps running }
        default: { $ref: "#/components/responses/Problem" }

  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
      responses:
        "200":
          description: The text format, version 0.0.4
          content: { text/plain: {} }
        default: { $ref: "#/components/responses/Problem" }

components:
  parameters:
    feed: { name: feed, in: path, required: true, schema: { type: string } }

  responses:
    Snapshot:
      description: The snapshot
      content: { application/json: { schema: { $ref: "#/components/schemas/Snapshot" } } }
    Value:
      description: Any JSON value
      content: { application/json: { schema: {} } }
    Problem:
      description: An RFC 9457 problem document
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }

  schemas:
    Time:
      type: string
      format: date-time
      pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$'
    TimeOrNull:
      anyOf: [{ $ref: "#/components/schemas/Time" }, { type: "null" }]
    When:
      type: string
      description: An RFC 3339 time, a date in UTC, or an age
      examples: ["2026-12-25T08:15:00Z", "2026-12-25", 2h]

    Feed:
      type: object
      required:
        [feed, provider, kind, state, stale, error, warnings, checked_at, succeeded_at, changed_at, next_poll_at,
         next_poll_reason, headline, credit, store, event_id]
      properties:
        feed: { type: string }
        provider: { type: string }
        kind: { enum: [weather, warnings, rates, prices, music, syndication, any] }
        state: { enum: [pending, ok, failing, paused] }
        stale: { type: boolean }
        noisy: { type: boolean }
        alerts: { description: The names of those in force, type: array, items: { type: string } }
        error: { anyOf: [{ $ref: "#/components/schemas/Error" }, { type: "null" }] }
        warnings: { type: array, items: { type: string } }
        checked_at: { $ref: "#/components/schemas/TimeOrNull" }
        succeeded_at: { $ref: "#/components/schemas/TimeOrNull" }
        changed_at: { $ref: "#/components/schemas/TimeOrNull" }
        next_poll_at: { $ref: "#/components/schemas/TimeOrNull" }
        next_poll_reason: { type: [string, "null"] }
        headline: { type: [string, "null"] }
        credit: { type: [string, "null"] }
        store: { type: string }
        event_id: { type: integer, description: The newest event of any feed }
        data: { description: "The last good data, or null. Absent from the list of feeds" }
    Snapshot:
      allOf: [{ $ref: "#/components/schemas/Feed" }, { required: [data] }]

    Error:
      type: object
      required: [kind, message]
      properties:
        kind: { enum: [network, timeout, tls, http, parse, shape, provider, limit, command, file] }
        message: { type: string }
        status: { type: integer }

    EventType:
      enum: [initial, changed, failed, recovered, alert, resolved]
    Event:
      type: object
      required: [id, time, feed, type, summary]
      properties:
        id: { type: integer, minimum: 1 }
        time: { $ref: "#/components/schemas/Time" }
        feed: { type: string }
        type: { $ref: "#/components/schemas/EventType" }
        name: { description: "The alert's, in `alert` and `resolved`", type: string }
        summary: { type: string, maxLength: 240 }
        data: { description: In `initial` }
        changes:
          description: In `changed`
          type: array
          maxItems: 200000
          items: { $ref: "#/components/schemas/Change" }
        error: { description: In `failed`, $ref: "#/components/schemas/Error" }
    Change:
      type: object
      required: [op, path]
      properties:
        op: { enum: [changed, added, removed, moved, crossed] }
        path: { type: string }
        label: { type: string }
        record: { type: string }
        old: {}
        new: {}
        from: { type: integer, minimum: 1 }
        to: { type: integer, minimum: 1 }
        level: { type: number }
        direction: { enum: [up, down] }
        counts:
          description: >-
            In a `changed` that stands for too many changes at and under its path to list, and has no `old` or `new`:
            how many there are of each op that occurs
          type: object
          propertyNames: { enum: [changed, added, removed, moved, crossed] }
          additionalProperties: { type: integer, minimum: 1 }

    Status:
      type: object
      required: [version, started_at, role, store, store_bytes, store_error, feeds, polls, event_id, sinks, budgets, holds]
      properties:
        version: { type: string }
        started_at: { $ref: "#/components/schemas/Time" }
        role: { enum: [active, standby] }
        name: { description: "With `daemon.store`, this daemon's name", type: string }
        active: { description: "With `daemon.store`, the active daemon's name, if one is known", type: [string, "null"] }
        store: { type: string }
        store_bytes: { type: integer }
        store_error: { type: [string, "null"] }
        feeds:
          type: object
          required: [total, ok, failing, pending, paused, stale]
          additionalProperties: { type: integer }
        alerts: { description: How many are in force, type: integer }
        polls: { type: integer }
        event_id: { type: integer }
        sinks:
          type: array
          items:
            type: object
            required: [name, type, cursor, lag, error, skipped, last_skip, warning, waits_until]
            properties:
              name: { type: string }
              type: { enum: [log, webhook, email, exec, mqtt] }
              cursor: { type: integer }
              lag: { type: integer }
              error: { type: [string, "null"] }
              skipped: { type: integer, description: Events given up on since the sink was started or edited }
              last_skip:
                type: [object, "null"]
                required: [event_id, time, reason, ongoing]
                properties:
                  event_id: { type: integer }
                  time: { $ref: "#/components/schemas/Time" }
                  reason: { type: string }
                  ongoing: { type: boolean, description: Nothing has been delivered since }
              warning:
                type: [string, "null"]
                description: A trouble that holds up no event, such as a snapshot that a broker refuses
              waits_until:
                type: [string, "null"]
                description: When it will next send, while a batch, a digest, quiet hours or an outage make it wait
        budgets:
          type: array
          items:
            type: object
            required: [name, calls, per, left, resets_at]
            properties:
              name: { type: string }
              calls: { type: integer }
              per: { enum: [minute, hour, day, month] }
              left: { type: integer }
              resets_at: { $ref: "#/components/schemas/Time" }
        holds:
          type: array
          items:
            type: object
            required: [host, until]
            properties:
              host: { type: string }
              until: { $ref: "#/components/schemas/Time" }

    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer }
        detail: { type: string }
        mistakes: { description: In a 422, type: array, items: { type: string } }
        oldest: { description: "In a 410 on events: the lowest `after` that works", type: integer }
        newest: { description: In a 410 on events, type: integer }
        store: { description: In a 410 on events, type: string }
        active: { description: "In a standby's 503: the active daemon's name", type: [string, "null"] }
        error: { description: In a 502, $ref: "#/components/schemas/Error" }
