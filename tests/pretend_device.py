"""Runs `spacy-absa` with an accelerator that is simulated on the CPU.

Its tensors refuse what CUDA's or Apple's would: to mix with CPU tensors, to become
NumPy arrays, and to hold float64. Thinc reaches it through the backend that it has
for Apple's GPU. It changes PyTorch for good, so it needs a process of its own:

    python tests/pretend_device.py check-gpu
"""

import sys

import thinc.api
import thinc.util
import torch
import torch.utils._device
from torch.utils import _pytree as pytree
from torch.utils._python_dispatch import return_and_correct_aliasing
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend("pretend")
DEVICE = torch.device("pretend:0")
aten = torch.ops.aten
# On a real device too, these take their indices from the CPU.
INDEXING = aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_


class DeviceTensor(torch.Tensor):
    """Stands for the CPU tensor `values`."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, values):
        if values.dtype == torch.float64:
            raise TypeError("This device has no float64.")
        with torch._C._DisableTorchDispatch():
            tensor = cls._make_wrapper_subclass(
                cls,
                values.shape,
                values.stride(),
                values.storage_offset(),
                dtype=values.dtype,
                device=DEVICE,
            )
        tensor.held = values
        return tensor

    @classmethod
    def __torch_dispatch__(cls, operator, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        check_devices(operator, args, kwargs)
        target = kwargs.get("device")
        if target is not None:
            kwargs["device"] = torch.device("cpu")
        cpu_args, cpu_kwargs = pytree.tree_map_only(cls, held, (args, kwargs))
        result = operator(*cpu_args, **cpu_kwargs)
        if target is not None and target.type == "cpu":
            return result
        changes_view = operator.is_view or torch.Tag.inplace_view in operator.tags
        if result is cpu_args[0] and operator._schema.is_mutable and not changes_view:
            return args[0]
        result = pytree.tree_map_only(torch.Tensor, cls, result)
        if changes_view:
            return return_and_correct_aliasing(operator, args, kwargs, result)
        return result

    def __tensor_flatten__(self):
        return ["held"], None

    @staticmethod
    def __tensor_unflatten__(parts, *layout):
        return DeviceTensor(parts["held"])

    def __deepcopy__(self, memo):
        twin = DeviceTensor(self.held.clone())
        is_parameter = isinstance(self, torch.nn.Parameter)
        return torch.nn.Parameter(twin, self.requires_grad) if is_parameter else twin

    def __repr__(self):
        return f"DeviceTensor({self.held})"

    def untyped_storage(self):
        """safetensors looks here for weights that share their memory."""
        return self.held.untyped_storage()

    # PyTorch makes tensors of Python's values without asking `__torch_dispatch__`.

    def tolist(self):
        return self.held.tolist()

    def new_tensor(self, values, dtype=None):
        return torch.tensor(values, dtype=dtype or self.dtype, device=DEVICE)

    def __getitem__(self, index):
        if isinstance(index, list):
            index = torch.tensor(index, dtype=torch.long)
        return super().__getitem__(index)

    def __setitem__(self, index, value):
        if not isinstance(value, torch.Tensor):
            value = torch.tensor(value, dtype=self.dtype)
        super().__setitem__(index, value)


def held(tensor):
    return getattr(tensor, "held", tensor)


def check_devices(operator, args, kwargs):
    if operator.overloadpacket is aten.copy_:
        return
    if operator.overloadpacket in INDEXING and isinstance(args[0], DeviceTensor):
        args = args[2:]
    for value in pytree.tree_leaves((args, kwargs)):
        if isinstance(value, torch.Tensor) and value.is_cpu and value.ndim:
            raise RuntimeError(f"{operator} was given tensors on two devices.")


def add_constructors():
    library = torch.library.Library("aten", "IMPL")
    for operator in (
        aten.empty.memory_format,
        aten.empty_strided.default,
        aten.scalar_tensor.default,
        aten.arange.default,
        aten.arange.start,
        aten.arange.start_step,
    ):

        def construct(*args, operator=operator, **kwargs):
            return DeviceTensor(operator(*args, **kwargs | {"device": "cpu"}))

        library.impl(operator, construct, "PrivateUse1")

    def copy_from(source, target, non_blocking=False):
        held(target).copy_(held(source))
        return target

    library.impl("_copy_from", copy_from, "PrivateUse1")
    # It must note the real `torch.tensor`, or `with torch.device("meta")` misses it.
    torch.utils._device._device_constructors()
    cpu_tensor = torch.tensor

    def tensor(values, *, device=None, **kwargs):
        if device is not None and torch.device(device).type == DEVICE.type:
            return DeviceTensor(cpu_tensor(values, **kwargs))
        return cpu_tensor(values, device=device, **kwargs)

    torch.tensor = tensor
    return library


def lstm_forward(self, inputs):
    """PyTorch has an LSTM only for devices that it knows. One layer, batch first."""
    if torch.is_grad_enabled() and not self.training:
        raise RuntimeError("cuDNN takes an LSTM's gradient only in training mode.")
    w_input, w_hidden, b_input, b_hidden = self.all_weights[0]
    hidden = cell = inputs.new_zeros(len(inputs), self.hidden_size)
    states = []
    for step in (inputs @ w_input.T + b_input + b_hidden).unbind(1):
        admit, keep, new, show = (step + hidden @ w_hidden.T).chunk(4, 1)
        cell = keep.sigmoid() * cell + admit.sigmoid() * new.tanh()
        hidden = show.sigmoid() * cell.tanh()
        states.append(hidden)
    return torch.stack(states, 1), None


def show_to_thinc():
    def default_device():
        on_gpu = isinstance(thinc.api.get_current_ops(), thinc.api.MPSOps)
        return DEVICE if on_gpu else torch.device("cpu")

    def require_gpu(gpu_id=0):
        thinc.api.set_current_ops(thinc.api.MPSOps())
        return True

    stand_ins = {"get_torch_default_device": default_device, "require_gpu": require_gpu}
    for name, module in list(sys.modules.items()):
        if name.startswith("thinc"):
            for function in stand_ins.keys() & vars(module).keys():
                setattr(module, function, stand_ins[function])


if __name__ == "__main__":
    constructors = add_constructors()  # They last as long as this name.
    torch.nn.LSTM.forward = lstm_forward
    show_to_thinc()

    from spacy_absa.cli import main

    main()
