import Documents

extension Setting {
    /// A table of environment variables, whose values are secrets.
    func variables() -> [NamedSecret] {
        (members ?? []).compactMap { variable in
            guard !variable.name.isEmpty, variable.name.utf8.allSatisfy(\.isNameByte) else {
                // Not quoted: it may be a whole NAME=VALUE, secret and all.
                source.addMistake(
                    "\(name): a variable's name is made of letters, digits and \"_\"", at: variable.value.keyPosition)
                return nil
            }
            let value = variable.secret { $0.utf8.contains(0) ? variable.refused("a variable cannot hold a NUL") : $0 }
            return value.map { NamedSecret(name: variable.name, value: $0) }
        }
    }
}
