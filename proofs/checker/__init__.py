"""What a claim and its proof are, and the checking of both."""
