"""A small server with TF Serving's gRPC and REST interface, for machines without the real one."""
