// The types that the public API takes and gives, so that `import Feeds` is all that a caller needs.
@_exported import struct Documents.DocumentError
@_exported import struct Documents.JSON
@_exported import struct Documents.JSONPath
@_exported import struct Documents.JSONPathError
@_exported import struct Documents.Number
@_exported import enum Documents.Step
@_exported import struct Timekeeping.Timestamp
