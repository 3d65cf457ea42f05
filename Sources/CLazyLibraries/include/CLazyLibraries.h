// This target is only linked in, and declares nothing: see stubs.c.
