"""From reviews to figures: the page, the sheets and Python all read these."""
