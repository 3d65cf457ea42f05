import CGMP

/// The calls to GMP behind `Natural`. No memory of GMP's outlives a call, so the numbers stay plain values.
///
/// The manual's `mpz_add` and the like are macros, which Swift cannot see. They stand for `__gmpz_add` and so on.
enum GMP {
    static func parse(_ digits: [UInt8]) -> Natural {
        makeNatural { result in __gmpz_set_str(result, String(utf8: digits), 10) }
    }

    static func text(of number: Natural) -> String {
        read(number) { number in
            // GMP wants room for a sign and a final NUL.
            var text = [CChar](repeating: 0, count: __gmpz_sizeinbase(number, 10) + 2)
            __gmpz_get_str(&text, 10, number)
            return text.withUnsafeBytes { bytes in String(utf8: bytes.prefix { $0 != 0 }) }
        }
    }

    static func digitCount(of number: Natural) -> Int {
        // The estimate is right, or one too many.
        let estimate = read(number) { __gmpz_sizeinbase($0, 10) }
        return number < powerOfTen(estimate - 1) ? estimate - 1 : estimate
    }

    static func powerOfTen(_ exponent: Int) -> Natural {
        makeNatural { result in __gmpz_ui_pow_ui(result, 10, UInt(exponent)) }
    }

    static func strippingTrailingZeros(of number: Natural) -> (stripped: Natural, zeros: Int) {
        var zeros: UInt = 0
        let stripped = combine(number, .word(10)) { result, number, ten in zeros = __gmpz_remove(result, number, ten) }
        return (stripped, Int(zeros))
    }

    static func isLess(_ a: Natural, than b: Natural) -> Bool {
        read(a) { a in read(b) { b in __gmpz_cmp(a, b) < 0 } }
    }

    static func sum(_ a: Natural, _ b: Natural) -> Natural { combine(a, b) { __gmpz_add($0, $1, $2) } }

    static func difference(_ a: Natural, _ b: Natural) -> Natural { combine(a, b) { __gmpz_sub($0, $1, $2) } }

    static func product(_ a: Natural, _ b: Natural) -> Natural { combine(a, b) { __gmpz_mul($0, $1, $2) } }

    static func divide(_ dividend: Natural, by divisor: Natural) -> (quotient: Natural, remainder: Natural) {
        let quotient = combine(dividend, divisor) { __gmpz_tdiv_q($0, $1, $2) }
        return (quotient, dividend - quotient * divisor)
    }

    private static func combine(
        _ a: Natural, _ b: Natural, with operation: (_ result: mpz_ptr, _ a: mpz_srcptr, _ b: mpz_srcptr) -> Void
    ) -> Natural {
        makeNatural { result in
            read(a) { a in read(b) { b in operation(result, a, b) } }
        }
    }

    /// Lends the number to GMP, which must not change it.
    private static func read<Result>(_ number: Natural, _ body: (mpz_srcptr) -> Result) -> Result {
        let limbs =
            switch number {
            case .word(let value): [UInt(value)]
            case .long(let limbs): limbs
            }
        return limbs.withUnsafeBufferPointer { limbs in
            var view = mpz_t()
            __gmpz_roinit_n(&view, limbs.baseAddress, limbs.count)
            return withUnsafePointer(to: view, body)
        }
    }

    /// The number that `compute` has GMP write.
    private static func makeNatural(_ compute: (mpz_ptr) -> Void) -> Natural {
        var result = mpz_t()
        __gmpz_init(&result)
        defer { __gmpz_clear(&result) }
        compute(&result)
        let count = __gmpz_size(&result)
        if count <= 1 { return Natural(UInt64(__gmpz_get_ui(&result))) }
        return .long(limbs: Array(UnsafeBufferPointer(start: __gmpz_limbs_read(&result), count: count)))
    }
}
