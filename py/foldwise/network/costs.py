"""The floating-point operations of each stage's matrix products, which measure a pass's progress."""

from foldwise.network.config import Config


def pass_flops(config: Config, context: int, tested: int, columns: int) -> int:
    rows = context + tested
    return (
        summarizing_flops(config, context, columns)
        + spreading_flops(config, rows, columns)
        + mixing_flops(config, rows, columns)
        + config.icl_num_blocks * context_flops(config, rows, context, new_keys=context)
    )


def summarizing_flops(config: Config, rows: int, columns: int) -> int:
    """Count the operations in the inducing points' half of stage 1."""
    points = config.col_num_inds
    gather = _block(config, config.embed_dim, queries=points, keys=rows, new_keys=rows + points)
    return columns * config.col_num_blocks * gather


def spreading_flops(config: Config, rows: int, columns: int) -> int:
    """Count the operations in the cells' half of stage 1."""
    spread = _block(config, config.embed_dim, queries=rows, keys=config.col_num_inds, new_keys=0)
    return columns * config.col_num_blocks * spread


def mixing_flops(config: Config, rows: int, columns: int) -> int:
    tokens = columns + config.row_num_cls
    queries = (config.row_num_blocks - 1) * tokens + config.row_num_cls
    return rows * _block(config, config.embed_dim, queries, tokens, new_keys=config.row_num_blocks * tokens)


def context_flops(config: Config, queries: int, keys: int, new_keys: int) -> int:
    """Count the operations in one block of stage 3."""
    return _block(config, config.row_dim, queries, keys, new_keys)


def _block(config: Config, width: int, queries: int, keys: int, new_keys: int) -> int:
    return 4 * width * (width * ((1 + config.ff_factor) * queries + new_keys) + queries * keys)
