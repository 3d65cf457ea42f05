/// The release. `make deb` reads it from here.
package let pollerdVersion = "0.2.0"
