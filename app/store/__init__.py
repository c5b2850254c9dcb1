"""What is kept between runs, in the platform's data folder."""
