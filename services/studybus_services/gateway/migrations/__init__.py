"""The scripts that make the gateway's table."""
