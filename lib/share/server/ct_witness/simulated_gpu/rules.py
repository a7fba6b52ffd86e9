"""What a card does, by the names of torch's functions without their outer underscores.

A function that is not here is refused nothing. Its result lies with its first tensor that is no scalar.
tests/gpu/ compares this with FakeTensorMode and with a real card.
"""

import torch


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Only to save time.
ALIKE_EVERYWHERE = names(".shape .dtype .ndim .requires_grad .is_meta size dim numel len item tolist")

# These make a tensor on the device that they are given, or else on the CPU. The first three may get one.
CONVERSIONS = names("tensor as_tensor asarray")
FACTORIES = CONVERSIONS | names("""
    empty empty_strided zeros ones full eye arange range linspace logspace rand randn randint randperm
    scalar_tensor tril_indices triu_indices hann_window hamming_window blackman_window bartlett_window
    kaiser_window fft_fftfreq fft_rfftfreq
""")
# Their generator must be of their device.
RANDOM = names("rand randn randint randperm normal uniform bernoulli multinomial poisson random exponential")

# Their tensors must be on one device, but for scalars on the CPU.
ARITHMETIC = names("""
    add sub rsub mul div rdiv true_divide floor_divide floordiv remainder rmod fmod pow rpow float_power
    atan2 hypot xlogy copysign logaddexp eq ne lt le gt ge and or xor iand ior ixor bitwise_and bitwise_or
    bitwise_xor bitwise_left_shift bitwise_right_shift logical_and logical_or logical_xor maximum minimum
    max min fmax fmin where lerp addcmul addcdiv clamp clip clamp_min clamp_max isclose complex polar
    multiply subtract divide greater less greater_equal less_equal not_equal arctan2
""")
# And so must these, which may take any scalar as a number.
LOSSES = names("""
    mse_loss l1_loss smooth_l1_loss huber_loss kl_div cross_entropy nll_loss
    binary_cross_entropy_with_logits
""")
PRODUCTS = names("""
    matmul rmatmul mm bmm mv addmm addmv addr addbmm baddbmm einsum linalg_multi_dot linalg_vecdot linear
    prelu conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d
    scaled_dot_product_attention multi_head_attention_forward lstm gru linalg_matmul
""")
PAIRS = names("bilinear cross dot vdot inner tensordot grid_sample scatter_add")
ONE_DEVICE = (
    ARITHMETIC
    | LOSSES
    | PRODUCTS
    | PAIRS
    | names("""
    cat concat concatenate stack hstack vstack dstack column_stack block_diag meshgrid cartesian_prod outer
    kron linalg_cross embedding embedding_bag layer_norm group_norm batch_norm instance_norm rms_norm gather
    take take_along_dim scatter scatter_reduce put index_select index_add index_copy index_fill index_reduce
    masked_fill masked_select masked_scatter repeat_interleave equal allclose isin dist cdist
    pairwise_distance cosine_similarity searchsorted bucketize bincount quantile stft normal
    binary_cross_entropy linalg_solve linalg_solve_triangular linalg_lstsq cholesky_solve istft
    deform_conv2d
""")
)

# Their second result is a count, which stays on the CPU.
WITH_LENGTHS = names("pack_padded_sequence pad_packed_sequence")

# Under autocast, which leaves the forms that work in place alone. Products are also what a CPU is slow at.
AUTOCAST_TO_HALF = PRODUCTS
AUTOCAST_TO_WIDEST = PAIRS | names("index_put addcdiv addcmul atan2")
AUTOCAST_TO_FLOAT32 = LOSSES | names("""
    acos asin cosh sinh tan erfinv exp expm1 log log10 log2 log1p reciprocal rdiv rsqrt pow rpow square
    softplus layer_norm group_norm local_response_norm norm normalize linalg_norm linalg_vector_norm
    linalg_matrix_norm cosine_similarity cdist pdist dist pairwise_distance renorm logsumexp interpolate
    softmax log_softmax softmin sum prod cumsum cumprod trace
""")

# A card refuses these where the CPU does: a mix of dtypes, and half precision.
ONE_DTYPE = (
    PRODUCTS - {"addmv"}
    | PAIRS
    | names("""
    batch_norm lerp index_put index_add index_copy scatter scatter_reduce masked_scatter
    linalg_cross meshgrid complex
""")
)
NO_HALF = names("""
    quantile nanquantile cdist histc polar angle svd pinverse inverse det pca_lowrank svd_lowrank linalg_svd
    linalg_svdvals linalg_inv linalg_pinv linalg_det linalg_solve linalg_lstsq linalg_qr linalg_eig
    linalg_eigh linalg_cholesky
""")
FOURIER = {f"fft_{way}fft{axes}" for way in ("", "i", "r", "ir") for axes in ("", "2", "n")}
NO_KERNEL = {
    torch.float16: NO_HALF,
    torch.bfloat16: NO_HALF | FOURIER | names("stft complex view_as_complex"),
}
# And these a mix of dtypes even where the CPU does not.
ONE_DTYPE_ONLY_ON_CARD = names("layer_norm group_norm")
