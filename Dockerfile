# The server as an image. docs/server.md says how to run it.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -Dquick -Dmaven.test.skip -pl cli -am package

FROM eclipse-temurin:17-jre
RUN useradd --system miniwal && install -d -o miniwal /data
COPY --from=build /src/cli/target/miniwal.jar /opt/miniwal.jar
USER miniwal
VOLUME /data
EXPOSE 5544
# A published port does not reach a container's loopback, so the server refuses to start without a password.
ENTRYPOINT ["java", "-jar", "/opt/miniwal.jar", "serve", "-D", "/data", "--listen", "0.0.0.0"]
