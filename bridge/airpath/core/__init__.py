"""Units, frames, errors, files and the types that every layer shares."""
