"""Who is to be paid: the lists that a service takes, and a check of its list against ours."""
