"""Researchers' accounts: signing in, passwords, invitations and API tokens."""
