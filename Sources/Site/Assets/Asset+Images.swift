import Display

/// The files that the site serves are in the binary, so that there is nothing to build or install.
enum Asset {
    static let icon: Fragment = """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
        <rect width="24" height="24" rx="6" fill="#2563eb"/>
        <path d="M4 13h4l2.5-6 3 10 2.5-5h4" fill="none" stroke="#fff" stroke-width="2" stroke-linejoin="round"/>
        </svg>
        """

    static let blankCover: Fragment = """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 44 44" fill="#888">
        <rect width="44" height="44" opacity="0.2"/>
        <circle cx="22" cy="22" r="12" opacity="0.35"/><circle cx="22" cy="22" r="3"/>
        </svg>
        """

    /// A picture of a weather `condition`.
    static func sky(_ condition: String?, isNight: Bool = false) -> Fragment {
        let sun: Fragment = """
            <g class="sun"><circle cx="16" cy="16" r="5.5"/>\
            <path d="M16 4v3m0 18v3M4 16h3m18 0h3M7.5 7.5l2 2m13 13 2 2m0-17-2 2m-13 13-2 2"/></g>
            """
        let moon: Fragment = "<path class='moon' d='M15 6a10 10 0 1 0 11 13A9 9 0 0 1 15 6z'/>"
        let light = isNight ? moon : sun
        let cloud: Fragment = "<path class='cloud' d='M9 22a5 5 0 0 1-.5-10 7.5 7.5 0 0 1 14.5-1 5.5 5.5 0 0 1 0 11z'/>"
        let drawing: Fragment =
            switch condition {
            case "clear": light
            case "partly-cloudy":
                "<g transform='translate(9 -1) scale(.75)'>\(light)</g><g transform='translate(-1 6) scale(.9)'>\(cloud)</g>"
            case "fog": "\(cloud)<path class='mist' d='M6 25.5h20M9 29h14'/>"
            case "drizzle": "\(cloud)<path class='drops' d='M12 25v2m8-2v2'/>"
            case "rain": "\(cloud)<path class='drops' d='M11 25l-1.5 4m7-4-1.5 4m7-4-1.5 4'/>"
            case "sleet": "\(cloud)<path class='drops' d='M11 25l-1.5 4m6.5-2v.1m6-2.1-1.5 4'/>"
            case "snow": "\(cloud)<path class='drops' d='M10 26v.1m6 0v.1m6 0v.1m-9 3.5v.1m6 0v.1'/>"
            case "thunderstorm": "\(cloud)<path class='bolt' d='M17 17l-5 8h3.5l-1 6 6-9H17l2-5z'/>"
            default: "<g transform='translate(0 2)'>\(cloud)</g>"
            }
        let name = condition ?? "unknown"
        return "<svg class='sky' viewBox='0 0 32 32' role='img'><title>\(name)</title>\(drawing)</svg>"
    }
}
