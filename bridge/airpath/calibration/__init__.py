"""Running an aircraft's model along a logged flight, and fitting the model to it."""
