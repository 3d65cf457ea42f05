import Documents

/// A daemon's place among those that share a store.
package struct Standing {
    package let isActive: Bool
    let name: String
    /// Nil while none is known to be active.
    package let activeName: String?

    package init(isActive: Bool, name: String, activeName: String?) {
        self.isActive = isActive
        self.name = name
        self.activeName = activeName
    }

    var role: String { isActive ? "active" : "standby" }

    /// The answer to what only the active daemon can do.
    var refusal: Problem {
        let advice = activeName.map { "Ask the active one, \($0)." } ?? "None is known to be active just now."
        let active: JSON = activeName.map { JSON($0) } ?? .null
        return Problem(503, "This daemon is a standby. \(advice)", members: [("active", active)])
    }

    var metrics: String {
        func label(_ text: String) -> String { String(decoding: JSON(text).bytes, as: UTF8.self) }
        let labels = "role=\"\(role)\",name=\(label(name)),active=\(label(activeName ?? ""))"
        return """
            # HELP pollerd_active 1 on the active daemon, and 0 on a standby.
            # TYPE pollerd_active gauge
            pollerd_active \(isActive ? 1 : 0)
            # HELP pollerd_role The daemon's role and name, and the name of the active one.
            # TYPE pollerd_role gauge
            pollerd_role{\(labels)} 1

            """
    }
}
