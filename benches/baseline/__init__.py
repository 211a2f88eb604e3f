"""fontgen's four networks and its dataset job, written the ordinary way in eager PyTorch and Pillow."""
