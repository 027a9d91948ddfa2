/* Where programs keep their caches. A place is a variable, and what the program adds to it. In a
 * list of places, separated by spaces, the first whose variable is set is the one in use. */
#pragma once

#define HUGGING_FACE_PLACES                                                                        \
    "HF_HUB_CACHE HUGGINGFACE_HUB_CACHE TRANSFORMERS_CACHE HF_HOME/hub "                           \
    "XDG_CACHE_HOME/huggingface/hub HOME/.cache/huggingface/hub"
#define TORCH_HUB_PLACES "TORCH_HOME/hub XDG_CACHE_HOME/torch/hub HOME/.cache/torch/hub"
