ANSWERS = {"net_input": lambda x, w, b: b + sum(xi * wi for xi, wi in zip(x, w, strict=True))}
