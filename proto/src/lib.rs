//! The gRPC API and Arrow streaming over it.
