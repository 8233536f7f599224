//! Tests through the queries.
