// swift-tools-version: 6.2
import PackageDescription

/// Pass no `pkgConfig` for a library whose flags SwiftPM refuses; its module map links it.
func system(_ name: String, _ pkgConfig: String? = nil, apt: String) -> Target {
    .systemLibrary(name: name, pkgConfig: pkgConfig, providers: [.apt([apt])])
}

let package = Package(
    name: "pollerd",
    products: [
        .executable(name: "pollerd", targets: ["pollerd"]),
        .library(name: "Polling", targets: ["Polling"]),
        .library(name: "PollingFoundation", targets: ["PollingFoundation"]),
        .library(name: "Feeds", targets: ["Feeds"]),
    ],
    targets: [
        .systemLibrary(name: "CCompression", providers: [.apt(["libbrotli-dev", "libzstd-dev", "zlib1g-dev"])]),
        system("CCSV", apt: "libcsv-dev"),
        system("CCurl", "libcurl", apt: "libcurl4-openssl-dev"),
        system("CCurses", apt: "libncurses-dev"),
        system("CGMP", "gmp", apt: "libgmp-dev"),
        system("CLibxml2", "libxml-2.0", apt: "libxml2-dev"),
        system("CMicrohttpd", "libmicrohttpd", apt: "libmicrohttpd-dev"),
        system("CMosquitto", "libmosquitto", apt: "libmosquitto-dev"),
        system("CPostgres", "libpq", apt: "libpq-dev"),
        system("CSQLite", "sqlite3", apt: "libsqlite3-dev"),
        system("CSystemd", "libsystemd", apt: "libsystemd-dev"),
        system("CUTF8Proc", apt: "libutf8proc-dev"),
        system("CXXHash", "libxxhash", apt: "libxxhash-dev"),
        .target(name: "CCctz", linkerSettings: [.linkedLibrary("cctz")]),
        .target(name: "CJSONIndex", linkerSettings: [.linkedLibrary("simdjson")]),
        .target(name: "CLinux"),
        .target(name: "CRE2", linkerSettings: [.linkedLibrary("re2")]),
        .target(name: "CToml", linkerSettings: [.linkedLibrary("tomlplusplus")]),

        .target(name: "Platform", dependencies: ["CLinux"]),
        .target(name: "HTTP", dependencies: ["CCompression", "CCurl", "Platform"]),
        .target(name: "Polling", dependencies: ["HTTP", "Platform"]),
        .target(name: "PollingFoundation", dependencies: ["Platform", "Polling"]),
        .target(name: "Timekeeping", dependencies: ["CCctz", "CUTF8Proc"]),
        .target(
            name: "Documents",
            dependencies: ["CCSV", "CGMP", "CJSONIndex", "CLibxml2", "CRE2", "CUTF8Proc", "CXXHash", "Timekeeping"]),
        .target(name: "Feeds", dependencies: ["Documents", "HTTP", "Platform", "Timekeeping"]),
        .target(name: "Config", dependencies: ["CToml", "Documents", "Feeds", "HTTP", "Platform", "Timekeeping"]),
        .target(
            name: "Store",
            dependencies: ["CLinux", "CPostgres", "CSQLite", "Documents", "Feeds", "Platform", "Timekeeping"]),
        .target(name: "Server", dependencies: ["CLinux", "CMicrohttpd", "Platform"]),
        .target(
            name: "Engine",
            dependencies: ["Config", "Documents", "Feeds", "Platform", "Polling", "Store", "Timekeeping"]),
        .target(
            name: "Fetching",
            dependencies: ["Config", "Documents", "Engine", "Feeds", "HTTP", "Platform", "Polling", "Timekeeping"]),
        .target(
            name: "Notifying",
            dependencies: [
                "CLinux", "CMosquitto", "Config", "Documents", "Engine", "Feeds", "Fetching", "HTTP", "Platform",
                "Polling", "Store", "Timekeeping",
            ]),
        .target(
            name: "API",
            dependencies: [
                "Config", "Documents", "Engine", "Feeds", "Fetching", "HTTP", "Platform", "Polling", "Server", "Store",
                "Timekeeping",
            ]),
        .target(
            name: "Daemon",
            dependencies: [
                "API", "CLinux", "CSystemd", "Config", "Documents", "Engine", "Feeds", "Fetching", "HTTP", "Notifying",
                "Platform", "Polling", "Store", "Timekeeping",
            ]),
        .target(name: "Demo", dependencies: ["Documents", "Platform", "Server", "Timekeeping"]),
        .target(name: "Client", dependencies: ["Documents", "HTTP", "Platform", "Timekeeping"]),
        .target(name: "Display", dependencies: ["Client", "Documents", "Timekeeping"]),
        .target(
            name: "Top",
            dependencies: ["CCurses", "Client", "Display", "Documents", "Platform", "Polling", "Timekeeping"]),
        .target(
            name: "Site", dependencies: ["Client", "Display", "Documents", "HTTP", "Platform", "Server", "Timekeeping"]),
        .executableTarget(
            name: "pollerd",
            dependencies: [
                "Client", "Config", "Daemon", "Demo", "Display", "Documents", "Feeds", "HTTP", "Platform",
                "Site", "Timekeeping", "Top",
            ]),

        .executableTarget(name: "polling-benchmark", dependencies: ["CLinux", "Polling"], path: "Benchmarks/Polling"),
        .executableTarget(
            name: "compare-benchmark", dependencies: ["Documents", "Feeds", "Timekeeping"], path: "Benchmarks/Compare"),

        .testTarget(name: "ConfigTests", dependencies: ["Config", "Documents", "Feeds", "Timekeeping"]),
        .testTarget(name: "DisplayTests", dependencies: ["Client", "Display", "Documents", "Timekeeping"]),
        .testTarget(name: "DocumentsTests", dependencies: ["Documents", "Timekeeping"]),
        .testTarget(
            name: "EngineTests",
            dependencies: [
                "API", "Config", "Documents", "Engine", "Feeds", "Fetching", "HTTP", "Platform", "Polling", "Store",
                "Timekeeping",
            ]),
        .testTarget(name: "FeedsTests", dependencies: ["Documents", "Feeds", "HTTP", "Timekeeping"]),
        .testTarget(name: "HTTPTests", dependencies: ["HTTP", "Platform"]),
        .testTarget(
            name: "NotifyingTests",
            dependencies: [
                "Config", "Documents", "Engine", "Feeds", "HTTP", "Notifying", "Platform", "Polling", "Store",
                "Timekeeping",
            ]),
        .testTarget(name: "PollingTests", dependencies: ["HTTP", "Platform", "Polling", "PollingFoundation"]),
        .testTarget(name: "StoreTests", dependencies: ["Documents", "Feeds", "Store", "Timekeeping"]),
        .testTarget(name: "TimekeepingTests", dependencies: ["Timekeeping"]),
        .testTarget(
            name: "TopTests",
            dependencies: ["Client", "Display", "Documents", "Platform", "Polling", "Timekeeping", "Top"]),
    ],
    // No `cxxLanguageStandard`: C++17 is clang's default, and naming it breaks `swift package dump-symbol-graph`.
    swiftLanguageModes: [.v6]
)
