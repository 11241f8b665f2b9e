/** The same stream, read only as fast as its reader asks. `end` is called once, before the reader learns of it. */
export function watched<Part>(
  source: ReadableStream<Part>,
  see: (part: Part) => void,
  end: (isWhole: boolean) => void,
): ReadableStream<Part> {
  const reader = source.getReader();
  return new ReadableStream<Part>(
    {
      async pull(controller) {
        const { done, value } = await reader.read().catch((error) => {
          end(false);
          throw error;
        });
        if (done) end(true);
        else see(value);
        return done ? controller.close() : controller.enqueue(value);
      },
      cancel(reason) {
        end(false);
        return reader.cancel(reason);
      },
    },
    { highWaterMark: 0 },
  );
}

/** Parts that are made from what `source` reads. Cancelling the stream cancels that, even while a part is awaited. */
export function streamOf<Part>(
  parts: AsyncIterable<Part>,
  source: Pick<ReadableStreamDefaultReader, 'cancel'>,
): ReadableStream<Part> {
  const iterator = parts[Symbol.asyncIterator]();
  return new ReadableStream<Part>(
    {
      async pull(controller) {
        const { done, value } = await iterator.next();
        return done ? controller.close() : controller.enqueue(value);
      },
      cancel: (reason) => source.cancel(reason),
    },
    { highWaterMark: 0 },
  );
}
