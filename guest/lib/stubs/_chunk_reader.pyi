from python._chunk_reader import ChunkReader as ChunkReader
