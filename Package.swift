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
        .library(name: "Feeds", targets: ["Feeds"]),
    ],
    targets: [
        system("CCurl", "libcurl", apt: "libcurl4-openssl-dev"),
        system("CCurses", apt: "libncurses-dev"),
        system("CLibxml2", "libxml-2.0", apt: "libxml2-dev"),
        system("CMicrohttpd", "libmicrohttpd", apt: "libmicrohttpd-dev"),
        system("CMosquitto", "libmosquitto", apt: "libmosquitto-dev"),
        system("CSQLite", "sqlite3", apt: "libsqlite3-dev"),
        system("CSystemd", "libsystemd", apt: "libsystemd-dev"),
        system("CUTF8Proc", apt: "libutf8proc-dev"),
        system("CXXHash", "libxxhash", apt: "libxxhash-dev"),
        .target(
            name: "CLazyLibraries", exclude: ["link.cfg"],
            linkerSettings: [
                .unsafeFlags(["-Xclang-linker", "--config=\(Context.packageDirectory)/Sources/CLazyLibraries/link.cfg"])
            ]),
        .target(name: "CLinux"),
        .target(name: "CRE2", linkerSettings: [.linkedLibrary("re2")]),
        .target(name: "CSimdjson", linkerSettings: [.linkedLibrary("simdjson")]),
        .target(name: "CToml", linkerSettings: [.linkedLibrary("tomlplusplus")]),

        .target(name: "Platform", dependencies: ["CLinux"]),
        .target(name: "HTTP", dependencies: ["CCurl", "Platform"]),
        .target(name: "Polling", dependencies: ["HTTP", "Platform"]),
        .target(name: "Timekeeping"),
        .target(name: "Documents", dependencies: ["CLibxml2", "CRE2", "CSimdjson", "CUTF8Proc", "CXXHash"]),
        .target(name: "Feeds", dependencies: ["Documents", "Timekeeping"]),
        .target(name: "Config", dependencies: ["CToml", "Feeds", "HTTP", "Platform"]),
        .target(name: "Store", dependencies: ["CSQLite", "Documents", "Platform", "Timekeeping"]),
        .target(name: "Engine", dependencies: ["Config", "Feeds", "HTTP", "Polling", "Store"]),
        .target(name: "Server", dependencies: ["CMicrohttpd", "Platform"]),
        .target(name: "Daemon", dependencies: ["CMosquitto", "CSystemd", "Engine", "Server"]),
        .target(name: "Demo", dependencies: ["Documents", "Server", "Timekeeping"]),
        .target(name: "Client", dependencies: ["Documents", "Platform", "Timekeeping"]),
        .target(name: "Display", dependencies: ["Client", "Documents", "Timekeeping"]),
        .target(name: "Top", dependencies: ["CCurses", "Client", "Display", "Polling"]),
        .executableTarget(
            name: "pollerd", dependencies: ["CLazyLibraries", "Client", "Daemon", "Demo", "Display", "Top"]),

        .executableTarget(name: "polling-benchmark", dependencies: ["Polling"], path: "Benchmarks/Polling"),
        .executableTarget(name: "compare-benchmark", dependencies: ["Feeds"], path: "Benchmarks/Compare"),

        .testTarget(name: "ConfigTests", dependencies: ["Config"]),
        .testTarget(name: "DisplayTests", dependencies: ["Display"]),
        .testTarget(name: "DocumentsTests", dependencies: ["Documents"]),
        .testTarget(name: "EngineTests", dependencies: ["Engine"]),
        .testTarget(name: "FeedsTests", dependencies: ["Feeds"]),
        .testTarget(name: "PollingTests", dependencies: ["Polling"]),
        .testTarget(name: "StoreTests", dependencies: ["Store"]),
        .testTarget(name: "TimekeepingTests", dependencies: ["Timekeeping"]),
        .testTarget(name: "TopTests", dependencies: ["Top"]),
    ],
    swiftLanguageModes: [.v6],
    cxxLanguageStandard: .cxx17
)
