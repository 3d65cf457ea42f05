// One import stands for `Combine` and for what `Foundation` brings on Apple's systems.
@_exported import Foundation
@_exported import FoundationNetworking
@_exported import Polling

extension PropertyListDecoder: TopLevelDecoder {
    public typealias Input = Data
}

extension PropertyListEncoder: TopLevelEncoder {
    public typealias Output = Data
}
