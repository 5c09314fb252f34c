"""Running a pipeline over many reviews, and reporting on the results."""
