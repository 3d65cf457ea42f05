import CCurses
import Display
import Documents
import Glibc
import Platform

/// The terminal under ncurses, from `init` until `close()`.
struct Screen {
    private static let colours: [(style: Style, colour: Int32)] = [
        (.good, COLOR_GREEN), (.caution, COLOR_YELLOW), (.bad, COLOR_RED), (.accent, COLOR_CYAN),
    ]

    private let usesColour: Bool

    init(usesColour: Bool) throws(InputError) {
        // All output is UTF-8, whatever the locale says.
        if setlocale(LC_CTYPE, "C.UTF-8") == nil { setlocale(LC_CTYPE, "") }
        let name = environmentValue("TERM") ?? ""
        guard name != "dumb", curses_start() else {
            throw InputError("cannot draw on a terminal of type \"\(name)\"; try TERM=xterm-256color")
        }
        raw()
        noecho()
        nodelay(curses_window(), true)
        keypad(curses_window(), true)
        set_escdelay(25)
        self.usesColour = usesColour && has_colors()
        if self.usesColour {
            start_color()
            use_default_colors()
            for (index, entry) in Self.colours.enumerated() { init_pair(Int16(index + 1), Int16(entry.colour), -1) }
        }
        for fault in [SIGABRT, SIGBUS, SIGILL, SIGSEGV, SIGTRAP] {
            signal(fault) { fault in
                signal(fault, SIG_DFL)
                endwin()
                raise(fault)
            }
        }
    }

    func close() { endwin() }

    /// Takes on the terminal's present size, and gives it.
    func fit() -> (columns: Int, rows: Int) {
        var size = winsize()
        if ioctl(STDOUT_FILENO, UInt(TIOCGWINSZ), &size) == 0, size.ws_col > 0, size.ws_row > 0 {
            resizeterm(Int32(size.ws_row), Int32(size.ws_col))
        }
        clearok(curses_window(), true)
        return (Int(getmaxx(curses_window())), Int(getmaxy(curses_window())))
    }

    func draw(_ frame: Frame) {
        let window = curses_window()
        let width = Int(getmaxx(window))
        werase(window)
        for (row, line) in frame.lines.enumerated() {
            let isHighlighted = row == frame.highlighted
            var column = 0
            // Each span is placed anew, since ncurses and the terminal may disagree on the width of an emoji.
            for span in line.spans + (isHighlighted ? [Span(spaces: width - Span(line.text).width)] : []) {
                guard wmove(window, Int32(row), Int32(column)) != ERR else { break }
                let (attributes, pair) = isHighlighted ? (curses_reverse, 0) : appearance(of: span.style)
                wattr_set(window, attributes, pair, nil)
                waddstr(window, span.text)
                column += span.width
            }
        }
        curs_set(frame.showsCursor ? 1 : 0)
        wrefresh(window)
    }

    /// The keys that have been pressed since the last call.
    func readKeys() -> [Key] {
        var keys: [Key] = []
        var code: wint_t = 0
        while case let kind = wget_wch(curses_window(), &code), kind != ERR {
            if let key = kind == KEY_CODE_YES ? Self.specialKeys[Int32(code)] : typedKey(code) { keys.append(key) }
        }
        return keys
    }

    private static let specialKeys: [Int32: Key] = [
        KEY_UP: .up, KEY_DOWN: .down, KEY_LEFT: .left, KEY_RIGHT: .right, KEY_PPAGE: .pageUp, KEY_NPAGE: .pageDown,
        KEY_HOME: .home, KEY_END: .end, KEY_ENTER: .enter, KEY_BACKSPACE: .backspace,
    ]

    private func typedKey(_ code: wint_t) -> Key? {
        switch code {
        case 0x03: return .interrupt
        case 0x08, 0x7F: return .backspace
        case 0x0A, 0x0D: return .enter
        case 0x15: return .clearLine
        case 0x1B: return .escape
        case 0x0C: clearok(curses_window(), true)
        case 0x1A: raise(SIGTSTP)  // ncurses restores the terminal, stops, and redraws on `fg`
        case 0x20...: return Unicode.Scalar(code).map { .character(Character($0)) }
        default: break
        }
        return nil
    }

    private func appearance(of style: Style) -> (attributes: attr_t, pair: Int16) {
        switch style {
        case .bold: (curses_bold, 0)
        case .faint: (curses_dim, 0)
        default: (0, usesColour ? Self.colours.firstIndex { $0.style == style }.map { Int16($0 + 1) } ?? 0 : 0)
        }
    }
}
