"""What the ratings say about verbs, and the statistics that judge a prediction of them."""
