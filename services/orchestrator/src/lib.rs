//! The orchestrator service: recipes and runs.
