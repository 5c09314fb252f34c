def use_gpu(gpu_id: int) -> None:
    """Put the pipelines that this thread goes on to load on a GPU, unless it is -1."""
    if gpu_id < 0:
        return
    import torch
    from thinc.api import CupyOps, get_current_ops, require_cpu, require_gpu

    try:
        require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise ValueError(
            f"Cannot use GPU {gpu_id}: {error}. An NVIDIA GPU needs its driver, and "
            "CuPy from the `cuda12` or `cuda13` extra of spacy-absa. Leave out "
            "--gpu-id to use the CPU."
        ) from error
    if isinstance(get_current_ops(), CupyOps) and not torch.cuda.is_available():
        require_cpu()
        raise ValueError(
            f"Cannot use GPU {gpu_id}: PyTorch {torch.__version__} does not see it. "
            "Install a build of PyTorch for your driver's version of CUDA."
        )
