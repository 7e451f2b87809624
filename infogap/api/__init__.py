"""The classes and functions that `import infogap` offers."""
