"""What runs inside the SavedModel: from a request's strings to its answers, as TensorFlow ops."""
