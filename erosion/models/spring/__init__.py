"""A spring in a walled valley, with a ledger that balances. After a tutorial in Go whose author we do not know."""
