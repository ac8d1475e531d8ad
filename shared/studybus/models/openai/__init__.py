"""Any server of OpenAI's chat completions API: Ollama, llama.cpp, vLLM, Groq."""
