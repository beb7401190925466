"""What a model keeps of its training rows, to tell later whether new rows are like them."""
