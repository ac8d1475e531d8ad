"""The reviewer's schema, step by step."""
