//! The built-in classifiers as a shared library.
